// The operations of Groups::apply on big integers, to check each back end's field arithmetic.
#pragma once

#include "abebench/pairing/groups.h"

namespace abebench::driver {

class FieldModel {
 public:
  using Stored = pairing::Storage<2>;

  explicit FieldModel(pairing::Curve curve);

  const BigInt& p() const { return p_; }
  // The residues are taken modulo p, and as they are: they are their own Montgomery form.
  Stored store(const BigInt& c0, const BigInt& c1) const;
  Stored random(Rng& rng) const;
  Stored apply(pairing::FieldOperation operation, const Stored& a, const Stored& b) const;

 private:
  pairing::Pair<BigInt> load(const Stored& stored) const;

  BigInt p_;
  size_t size_;  // Of a residue, in bytes.
  BigInt r_, inverse_r_;
};

}  // namespace abebench::driver
