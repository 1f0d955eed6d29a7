// The complex transform of a real polynomial, on the CPU's tree of factors. A block takes one
// polynomial. A thread keeps eight values in registers for three levels, so there is one barrier
// for every three. Each rounding is written out, so that a device and the shim give the same bits.
#pragma once

#include <bit>
#include <cmath>

#include "abebench/cuda/runtime.cuh"

namespace abebench::cuda {

struct alignas(16) Complex {
  double re, im;
};

// Many spectra, as [run of kWarp slots][row][slot], so that a warp which walks the rows reads on in
// memory.
struct Spectra {
  static size_t size(size_t rows, size_t n) { return rows * std::max<size_t>(n / 2, kWarp); }

  __device__ Complex* at(unsigned row, unsigned slot) const {
    return data + ((slot / kWarp * rows + row) * kWarp + slot % kWarp);
  }

  Complex* data;
  unsigned rows;
};

// Eight values whose places are evenly spaced in the block of one node.
struct Octet {
  static constexpr int kLevels = 3;
  static constexpr unsigned kSize = 8;

  // x + w y takes four multiply-adds, and then x - w y = 2x - (x + w y) takes two.
  __device__ void forward(const Complex* __restrict__ factors, unsigned node, int levels) {
#pragma unroll
    for (int level = 0; level < kLevels; ++level) {
      if (level >= levels) return;
#pragma unroll
      for (unsigned pair = 0, gap = 4 >> level; pair < kSize / 2; ++pair) {
        const Complex w = (factors + (node << level))[pair / gap];
        Complex &x = v[pair + pair / gap * gap], &y = v[pair + pair / gap * gap + gap];
        const Complex sum{fma(-w.im, y.im, fma(w.re, y.re, x.re)),
                          fma(w.im, y.re, fma(w.re, y.im, x.im))};
        y = {fma(2.0, x.re, -sum.re), fma(2.0, x.im, -sum.im)};
        x = sum;
      }
    }
  }

  __device__ void inverse(const Complex* __restrict__ factors, unsigned node, int levels) {
#pragma unroll
    for (int level = kLevels - 1; level >= 0; --level) {
      if (level >= levels) continue;
#pragma unroll
      for (unsigned pair = 0, gap = 4 >> level; pair < kSize / 2; ++pair) {
        const Complex w = (factors + (node << level))[pair / gap];
        Complex &x = v[pair + pair / gap * gap], &y = v[pair + pair / gap * gap + gap];
        const Complex gone{x.re - y.re, x.im - y.im};
        x = {x.re + y.re, x.im + y.im};
        y = {fma(w.im, gone.im, w.re * gone.re), fma(-w.im, gone.re, w.re * gone.im)};
      }
    }
  }

  // Of the places first + (j << shift) of shared memory. Mixing a place's bits keeps the threads of
  // every pass in different banks.
  static __device__ Complex& shared(unsigned first, int shift, unsigned j) {
    const unsigned place = first + (j << shift);
    return reinterpret_cast<Complex*>(shared_words)[place ^ (place >> kLevels & 7)];
  }
  __device__ void load(unsigned first, int shift) {
#pragma unroll
    for (unsigned j = 0; j < kSize; ++j) v[j] = shared(first, shift, j);
  }
  __device__ void store(unsigned first, int shift) const {
#pragma unroll
    for (unsigned j = 0; j < kSize; ++j) shared(first, shift, j) = v[j];
  }

  Complex v[kSize];
};

// The n / 2 values are a polynomial's lower coefficients, plus i times its upper ones. The slots
// are in an order of their own, which products do not mind.
struct Tree {
  static Tree of(size_t n, const Complex* factors) {
    const int levels = std::countr_zero(n / 2);
    return {factors, static_cast<unsigned>(n / 2 / Octet::kSize), levels - Octet::kLevels,
            levels == Octet::kLevels ? 0 : (levels - 1) % Octet::kLevels + 1};
  }
  Grid grid(size_t across, size_t down) const {
    return {across, down, std::min(octets, kThreads), octets * sizeof(Octet)};
  }

  // Transforms the polynomial with the coefficients read(i).
  template <class Read>
  __device__ void forward(const Spectra& out, unsigned row, Read read) const {
#pragma unroll 1
    for (unsigned t = threadIdx.x; t < octets; t += blockDim.x) {
      Octet octet;
#pragma unroll
      for (unsigned j = 0; j < Octet::kSize; ++j)
        octet.v[j] = {read(t + j * octets), read(t + (j + Octet::kSize) * octets)};
      octet.forward(factors, 1, top_levels);
      octet.store(t, top_shift);
    }
#pragma unroll 1
    for (int shift = top_shift - top_levels; shift > 0; shift -= Octet::kLevels) {
      __syncthreads();
#pragma unroll 1
      for (unsigned t = threadIdx.x; t < octets; t += blockDim.x) {
        Octet octet;
        octet.load(first_place(t, shift), shift);
        octet.forward(factors, (octets + t) >> shift, Octet::kLevels);
        octet.store(first_place(t, shift), shift);
      }
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned t = threadIdx.x; t < octets; t += blockDim.x) {
      Octet octet;
      octet.load(t * Octet::kSize, 0);
      octet.forward(factors, octets + t, Octet::kLevels);
#pragma unroll
      for (unsigned j = 0; j < Octet::kSize; ++j) *out.at(row, t + j * octets) = octet.v[j];
    }
  }

  // Calls write(i, x), where x is n / 2 times coefficient i.
  template <class Write>
  __device__ void inverse(const Spectra& in, unsigned row, Write write) const {
#pragma unroll 1
    for (unsigned t = threadIdx.x; t < octets; t += blockDim.x) {
      Octet octet;
#pragma unroll
      for (unsigned j = 0; j < Octet::kSize; ++j) octet.v[j] = *in.at(row, t + j * octets);
      octet.inverse(factors, octets + t, Octet::kLevels);
      octet.store(t * Octet::kSize, 0);
    }
#pragma unroll 1
    for (int shift = Octet::kLevels; shift <= top_shift - top_levels; shift += Octet::kLevels) {
      __syncthreads();
#pragma unroll 1
      for (unsigned t = threadIdx.x; t < octets; t += blockDim.x) {
        Octet octet;
        octet.load(first_place(t, shift), shift);
        octet.inverse(factors, (octets + t) >> shift, Octet::kLevels);
        octet.store(first_place(t, shift), shift);
      }
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned t = threadIdx.x; t < octets; t += blockDim.x) {
      Octet octet;
      octet.load(t, top_shift);
      octet.inverse(factors, 1, top_levels);
#pragma unroll
      for (unsigned j = 0; j < Octet::kSize; ++j) {
        write(t + j * octets, octet.v[j].re);
        write(t + (j + Octet::kSize) * octets, octet.v[j].im);
      }
    }
  }

  static __device__ unsigned first_place(unsigned t, int shift) {
    return t + (t >> shift << shift) * (Octet::kSize - 1);
  }

  const Complex* factors;
  unsigned octets;
  int top_shift, top_levels;  // The top pass takes the levels that passes of three leave over.
};

}  // namespace abebench::cuda
