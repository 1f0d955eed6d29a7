// What a vector back end provides to the samplers. Arrays are 64-byte aligned, and their sizes are
// multiples of 16. No branch or address depends on the random words or on the centres.
#pragma once

#include <cstdint>
#include <span>

#include "abebench/core/backend.h"

namespace abebench {

// The most entries of a table of tail probabilities. A sigma of 17 has 156.
constexpr size_t kLongestTail = 160;

// One round of rejection sampling, for a Gaussian whose sigma is 2^shift times that of `tail`.
struct Proposal {
  static constexpr int kSpareBits = 12, kMaxShift = kSpareBits + 32;
  static constexpr int64_t kRejected = INT64_MIN;

  // Each attempt takes 8 bytes for the table and 8 for the test of acceptance. The latter has
  // kSpareBits left over for the candidate's low bits, so a larger shift takes 4 bytes more.
  size_t random_bytes() const { return shift > kSpareBits ? 20 : 16; }

  std::span<const int64_t> tail;
  int shift;
  double exponent;  // log2(e) / (2 sigma^2)
};

struct GaussianKernels {
  // Replaces each random word by a sample. Its top bit is the sign, and the magnitude is the number
  // of entries of `tail`, which must never rise, above its low 63 bits.
  void (*look_up)(std::span<int64_t> words, std::span<const int64_t> tail);
  // out[i] = a sample around centres[i], or kRejected. `random` holds each of the three parts of
  // random_bytes() for all samples, one part after the other.
  void (*attempt)(std::span<int64_t> out, const double* centres, const int64_t* random,
                  const Proposal& proposal);
};

ABEBENCH_DECLARE_KERNEL(GaussianKernels gaussian_kernels())

}  // namespace abebench
