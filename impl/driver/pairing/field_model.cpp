#include "driver/pairing/field_model.h"

#include <cstring>

namespace abebench::driver {

using pairing::FieldOperation;
using Residue = pairing::Limbs<384 / pairing::kWordBits>;

FieldModel::FieldModel(pairing::Curve curve)
    : p_(field_prime(curve)),
      size_((p_.bits() + 7) / 8),
      r_((BigInt(1) << 8 * size_) % p_),
      inverse_r_(r_.inverse_mod(p_)) {}

FieldModel::Stored FieldModel::store(const BigInt& c0, const BigInt& c1) const {
  Stored stored{};
  std::memcpy(stored.bytes, pairing::to_limbs<Residue>(c0 % p_).data(), size_);
  std::memcpy(stored.bytes + size_, pairing::to_limbs<Residue>(c1 % p_).data(), size_);
  return stored;
}

pairing::Pair<BigInt> FieldModel::load(const Stored& stored) const {
  Residue c0{}, c1{};
  std::memcpy(c0.data(), stored.bytes, size_);
  std::memcpy(c1.data(), stored.bytes + size_, size_);
  return {pairing::to_bigint(c0), pairing::to_bigint(c1)};
}

FieldModel::Stored FieldModel::random(Rng& rng) const {
  Stored raw;
  rng.fill(raw.bytes);
  const auto [c0, c1] = load(raw);
  return store(c0, c1);
}

FieldModel::Stored FieldModel::apply(FieldOperation operation, const Stored& a,
                                     const Stored& b) const {
  const auto [a0, a1] = load(a);
  const auto [b0, b1] = load(operation == FieldOperation::square ? a : b);
  if (operation == FieldOperation::add) return store(a0 + b0, a1 + b1);
  if (operation != FieldOperation::invert)
    return store((a0 * b0 - a1 * b1) * inverse_r_, (a0 * b1 + a1 * b0) * inverse_r_);
  if (a == Stored{}) return a;
  const BigInt scale = (a0 * a0 + a1 * a1).inverse_mod(p_) * r_ * r_;
  return store(a0 * scale, 0 - a1 * scale);
}

}  // namespace abebench::driver
