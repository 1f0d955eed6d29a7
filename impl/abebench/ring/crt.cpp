#include "abebench/ring/crt.h"

#include <bit>

namespace abebench {

Crt::Crt(const RingSpec& spec) : bits_(spec.k()) {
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
  const size_t limbs = result.planes() + 1;
  for (size_t i = 0; i < result.n(); ++i) {
    uint32_t sum[Limbs::kCapacity] = {}, less[Limbs::kCapacity];
    for (size_t t = 0; t < residues.size(); ++t) {
      for (size_t row = 0; row < residues[t].planes(); ++row) {
        const uint64_t factor = residues[t].plane(row)[i];
        uint64_t carry = 0;
        for (size_t j = row; j < limbs; ++j, carry >>= kLimbBits) {
          carry += sum[j] + factor * cofactors_[t][j - row];
          sum[j] = carry & kLimbMask;
        }
      }
    }
    for (const Limbs& multiple : multiples_) {
      uint32_t borrow = 0;
      for (size_t j = 0; j < limbs; ++j) {
        const uint32_t difference = sum[j] - multiple[j] - borrow;
        less[j] = difference & kLimbMask;
        borrow = difference >> 31;
      }
      for (size_t j = 0; j < limbs; ++j) sum[j] = less[j] ^ ((less[j] ^ sum[j]) & -borrow);
    }
    for (size_t j = 0; j < result.planes(); ++j) result.plane(j)[i] = sum[j];
  }
  return result;
}

}  // namespace abebench
