#include "abebench/ring/crt.h"

#include <bit>

namespace abebench {

Crt::Crt(const RingSpec& spec, const CoeffKernels& kernels)
    : bits_(spec.k()), kernel_(kernels.compose) {
  const BigInt& q = spec.q();
  BigInt sum;
  for (const BigInt& prime : spec.primes()) {
    cofactors_.emplace_back(q / prime);
    sum = sum + q / prime;
  }
  scale_ = sum.inverse_mod(q);
  for (int shift = std::bit_width(cofactors_.size() - 1); shift-- > 0;) {
    multiples_.emplace_back(q << shift);
  }
}

Coeffs Crt::compose(std::span<const Coeffs> residues) const {
  Coeffs result(residues[0].n(), bits_);
  kernel_(result, residues, cofactors_, multiples_);
  return result;
}

}  // namespace abebench
