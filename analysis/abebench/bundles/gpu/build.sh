#!/bin/sh
# Builds abebench-driver for this machine's GPU, with no network. It needs nvcc 12 or newer,
# CMake 3.20, a C++20 compiler and OpenSSL 3 with its headers. CUDACXX and CUDAARCHS are respected.
set -eu
cd "$(dirname "$0")"
nvcc=${CUDACXX:-$(command -v nvcc)} || {
  echo "there is no nvcc: load a CUDA module, or set CUDACXX"
  exit 1
}
own=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | head -n 1 | tr -cd 0-9)
export CUDAARCHS="${CUDAARCHS:-$own}"
rm -f build/CMakeCache.txt
cmake -S source -B build -DABEBENCH_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_PREFIX_PATH="$PWD/headers"
cmake --build build --target abebench-driver --parallel "$(nproc)"
cp build/abebench-driver .
