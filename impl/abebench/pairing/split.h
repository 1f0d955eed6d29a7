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
  // In: the basis of a group of this order, whose endomorphism is the multiple by lambda.
  Splitter(const Basis& basis, const BigInt& lambda, const Limbs256& order);

  // For a public k. In: room for as many parts as the basis has vectors.
  void split(const Limbs256& k, std::span<SignedLimbs> parts) const;

  // In constant time, into odd parts. Each is the sum of +-2^i over all i below `length`, and has
  // those signs as its bits. In: `length` is at least odd_length().
  void split_odd(const Limbs256& k, size_t length, std::span<Limbs256> signs) const;
  size_t odd_length() const { return odd_length_; }

 private:
  // One basis vector, negated if that is needed to make its weight positive.
  struct Row {
    Limbs256 weight;               // The coordinate of (2^256, 0, ...) along this vector.
    std::vector<Limbs256> vector;  // In two's complement.
  };

  // The parts are in two's complement.
  void round(const Limbs256& k, std::span<Limbs256> parts) const;

  std::vector<Row> rows_;
  Limbs256 order_, ones_;  // The latter is the scalar whose parts are all 1.
  size_t odd_length_ = 0;
};

// The digits of the width-w non-adjacent form, lowest first: zero, or odd and below 2^(w-1).
struct Naf {
  Naf() = default;
  Naf(const SignedLimbs& k, size_t width);

  std::array<int8_t, 264> digits{};
  size_t size = 0;
};

}  // namespace abebench::pairing
