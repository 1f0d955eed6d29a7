#include "abebench/ring/coeffs.h"

#include <algorithm>
#include <vector>

#include "abebench/core/error.h"

namespace abebench {

Coeffs::Coeffs(std::span<const BigInt> values, int bits) : Coeffs(values.size(), bits) {
  for (size_t i = 0; i < n_; ++i) {
    require(values[i] >= 0 && values[i].bits() <= bits, "a coefficient is out of range");
    for (size_t j = 0; j < planes(); ++j) plane(j)[i] = values[i].word(j * kLimbBits, kLimbBits);
  }
}

BigInt Coeffs::operator[](size_t i) const {
  BigInt value;
  for (size_t j = planes(); j-- > 0;) value = (value << kLimbBits) + plane(j)[i];
  return value;
}

// Long division by 10^9. A file of test vectors has millions of values, and BigInt is far slower.
std::string Coeffs::decimal(size_t i) const {
  constexpr uint32_t kBillion = 1'000'000'000;
  std::vector<uint32_t> rest(planes());
  for (size_t j = 0; j < planes(); ++j) rest[j] = plane(planes() - 1 - j)[i];
  std::string text(9 * (planes() + planes() / 100 + 1), '0');
  for (auto digit = text.rbegin(); digit != text.rend();) {
    uint64_t part = 0;
    for (uint32_t& limb : rest) {
      part = part << kLimbBits | limb;
      limb = part / kBillion;
      part %= kBillion;
    }
    for (int place = 0; place < 9; ++place, part /= 10) *digit++ += part % 10;
  }
  return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
}

bool Coeffs::all_below(const BigInt& bound) const {
  if (bound.bits() > bits_) return true;
  const Limbs limit(bound);
  Buffer<uint32_t> borrows(n_, 0);
  for (size_t j = 0; j < planes(); ++j) {
    const uint32_t *limb = plane(j), bound_limb = limit[j];
    for (uint32_t& borrow : borrows) borrow = (*limb++ - bound_limb - borrow) >> 31;
  }
  return std::ranges::count(borrows, 0u) == 0;
}

Limbs::Limbs(const BigInt& value) : limbs{} {
  require(value >= 0 && limbs_for(value.bits()) <= kCapacity, "a constant is out of range");
  for (size_t j = 0; j < limbs_for(value.bits()); ++j) {
    limbs[j] = value.word(j * kLimbBits, kLimbBits);
  }
}

}  // namespace abebench
