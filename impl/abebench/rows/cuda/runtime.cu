#include "abebench/core/error.h"
#include "abebench/rows/cuda/device.h"
#include "abebench/rows/cuda/runtime.cuh"

namespace abebench::cuda {

cudaDeviceProp properties() {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver ||
      (result == cudaSuccess && count == 0)) {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "find its driver");
    const bool old = result == cudaErrorInsufficientDriver && driver != 0;
    throw Unavailable(old ? "the NVIDIA driver is older than this build's CUDA" : "no CUDA device");
  }
  check(result, "count the devices");
  cudaDeviceProp found{};
  check(cudaGetDeviceProperties(&found, 0), "describe the device");
  return found;
}

std::string device_name() { return properties().name; }

}  // namespace abebench::cuda
