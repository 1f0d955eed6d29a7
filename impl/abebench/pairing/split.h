// Splits a scalar for the GLV and GS methods: k = k0 + k1 lambda + ..., with short parts.
#pragma once

#include "abebench/pairing/curves.h"

namespace abebench::pairing {

struct SignedLimbs {
  static SignedLimbs of(const BigInt& value);
  static SignedLimbs of(int64_t value);

  Limbs256 magnitude;
  bool negative;
};

// Finds the parts by Babai's rounding: it subtracts a nearby lattice vector from (k, 0, ...).
class Splitter {
 public:
  explicit Splitter(const Basis& basis);
  // In: room for as many parts as the basis has vectors.
  void split(const Limbs256& k, std::span<SignedLimbs> parts) const;

 private:
  // One basis vector, negated if that is needed to make its weight positive.
  struct Row {
    Limbs256 weight;               // The coordinate of (2^256, 0, ...) along this vector.
    std::vector<Limbs256> vector;  // In two's complement.
  };

  std::vector<Row> rows_;
};

// The digits of the width-w non-adjacent form, lowest first: zero, or odd and below 2^(w-1).
struct Naf {
  Naf() = default;
  Naf(const SignedLimbs& k, size_t width);

  std::array<int8_t, 264> digits{};
  size_t size = 0;
};

}  // namespace abebench::pairing
