// The number-theoretic transform modulo primes of up to 62 bits. The threads of a block take a
// polynomial through shared memory, by Harvey's lazy butterflies on the CPU's tree of factors.
#pragma once

#include "abebench/core/bigint.h"
#include "abebench/cuda/runtime.cuh"

namespace abebench::cuda {

using Wide = unsigned __int128;

// A constant factor, with its quotient for Shoup's product.
struct alignas(16) Factor {
  static Factor of(const BigInt& w, const BigInt& prime) {
    return {w.word(), ((w << 64) / prime).word()};
  }
  uint64_t value, quotient;
};

struct Prime {
  // In: [0, 2m). Out: [0, m).
  static __device__ uint64_t fold(uint64_t x, uint64_t m) { return x >= m ? x - m : x; }
  // In: any word. Out: [0, 2p).
  __device__ uint64_t times(uint64_t x, Factor w) const {
    return x * w.value - static_cast<uint64_t>(Wide{x} * w.quotient >> 64) * p;
  }
  // Montgomery's x / 2^64. In: x < 2^64 p. Out: [0, p).
  __device__ uint64_t reduce(Wide x) const {
    const uint64_t multiple = static_cast<uint64_t>(x) * p_inverse;
    return fold(
        static_cast<uint64_t>(x >> 64) + p - static_cast<uint64_t>(Wide{multiple} * p >> 64), p);
  }

  uint64_t p, p_inverse;
  const Factor *forward, *inverse;
};

// Transforms batches of `count` polynomials. Polynomial i is modulo prime number i % `primes`.
class Ntt {
 public:
  // Throws Unavailable if a polynomial does not fit the device's shared memory.
  Ntt(size_t n, const std::vector<BigInt>& primes);

  const Prime* primes() const { return primes_.get(); }

  // In and out: [0, p).
  void forward(const Stream& stream, uint64_t* data, size_t count, size_t primes) const;
  // If `factors` is not null, first multiplies polynomial i slot-wise by factor i % `period`, which
  // also divides by 2^64. Then inverts the transform, and multiplies by the prime's entry of
  // `scales`, which must include the 1 / n.
  void inverse(const Stream& stream, uint64_t* data, size_t count, size_t primes,
               const Factor* scales, const uint64_t* factors = nullptr, size_t period = 1) const;

 private:
  Grid grid(size_t count) const {
    return {count, 1, std::min<size_t>(n_ / 2, kThreads), n_ * sizeof(uint64_t)};
  }
  std::vector<Prime> tabulate(const std::vector<BigInt>& primes);

  size_t n_;
  std::vector<DeviceArray<Factor>> tables_;
  DeviceArray<Prime> primes_;
};

}  // namespace abebench::cuda
