#include "abebench/ring/modulus.h"

#include <algorithm>
#include <bit>
#include <string>

#include "abebench/core/error.h"

namespace abebench {
namespace {

void require_degree(size_t n) {
  require(std::has_single_bit(n) && n >= RingSpec::kMinDegree && n <= RingSpec::kMaxDegree,
          "n must be a power of two from 16 to 32768");
}

std::optional<BigInt> search(size_t n, int k, bool upwards) {
  require_degree(n);
  require(k >= 2 && k <= RingSpec::kMaxPrimeBits, "a prime q must have 2 to 140 bits");
  const BigInt step = 2 * n, low = BigInt(1) << (k - 1), high = BigInt(1) << k;
  if (low < step) return std::nullopt;
  for (BigInt q = upwards ? low + 1 : high - step + 1; low < q && q < high;
       q = upwards ? q + step : q - step) {
    if (q.is_prime()) return q;
  }
  return std::nullopt;
}

}  // namespace

RingSpec::RingSpec(size_t n, std::vector<BigInt> primes) : n_(n), primes_(std::move(primes)) {
  require_degree(n);
  require(!primes_.empty(), "q needs at least one prime");
  for (const BigInt& prime : primes_) {
    require(prime.bits() <= kMaxPrimeBits, "a prime q may have at most 140 bits");
    require(primes_.size() == 1 || prime.bits() <= kMaxFactorBits,
            "each factor of a composite q may have at most 62 bits");
    if (prime % (2 * n) != 1 || !prime.is_prime()) {
      throw InvalidArgument(prime.to_string() + " is not a prime = 1 mod " + std::to_string(2 * n));
    }
    require(std::ranges::count(primes_, prime) == 1, "the factors of q must be distinct");
    q_ = q_ * prime;
    require(k() <= kMaxProductBits, "a composite q may have at most 300 bits");
  }
}

RingSpec RingSpec::with_bits(size_t n, int k) {
  const auto prime = least_prime(n, k);
  if (!prime) {
    throw InvalidArgument("no " + std::to_string(k) + "-bit prime is = 1 mod " +
                          std::to_string(2 * n));
  }
  return RingSpec(n, {*prime});
}

std::optional<BigInt> least_prime(size_t n, int k) { return search(n, k, true); }
std::optional<BigInt> greatest_prime(size_t n, int k) { return search(n, k, false); }

}  // namespace abebench
