// The checked description of a ring Z_q[x]/(x^n + 1), and the search for its primes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "abebench/core/bigint.h"

namespace abebench {

class RingSpec {
 public:
  static constexpr size_t kMinDegree = 16, kMaxDegree = 32768;
  static constexpr int kMaxPrimeBits = 140, kMaxFactorBits = 62, kMaxProductBits = 300;

  // q is the product of `primes`: distinct, each = 1 mod 2n, and word-sized if there are several.
  // Throws InvalidArgument otherwise, or outside the limits above.
  RingSpec(size_t n, std::vector<BigInt> primes);
  // q is the least prime = 1 mod 2n above 2^(k-1).
  static RingSpec with_bits(size_t n, int k);

  size_t n() const { return n_; }
  const BigInt& q() const { return q_; }
  int k() const { return q_.bits(); }
  const std::vector<BigInt>& primes() const { return primes_; }

 private:
  size_t n_;
  std::vector<BigInt> primes_;
  BigInt q_ = 1;
};

// The least and the greatest k-bit prime = 1 mod 2n, if there is one.
std::optional<BigInt> least_prime(size_t n, int k);
std::optional<BigInt> greatest_prime(size_t n, int k);

}  // namespace abebench
