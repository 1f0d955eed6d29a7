// The tables of multiples that public and secret scalars both use, and the digits that index them.
//
// An odd number is a sum of +-2^i over every i below some length. So a group of those signs picks
// one of the sums +-B0 +-B1 ..., of which a table holds the half whose last sign is positive.
#pragma once

#include "abebench/pairing/odd_multiples.h"

namespace abebench::pairing {

struct Digit {
  Word index;
  bool negative;
};

// From the signs at `first`, `first + spacing` and so on. A set bit is a plus.
inline Digit digit_at(std::span<const Word> signs, size_t first, size_t teeth, size_t spacing) {
  Word column = 0;
  for (size_t t = 0, i = first; t < teeth; ++t, i += spacing)
    column |= (signs[i / kWordBits] >> i % kWordBits & 1) << t;
  const Word negative = opaque((column >> (teeth - 1)) - 1);
  return {(column ^ negative) & ((Word{1} << (teeth - 1)) - 1), bool(negative & 1)};
}

// The table of a comb whose teeth are p, 2^spacing p and so on. It leaves p at the last tooth.
template <class Law>
SecretVector<typename Law::Value> comb_sums(typename Law::Value& p, size_t teeth, size_t spacing) {
  SecretVector<typename Law::Value> doubled;
  typename Law::Value lower = Law::identity();
  while (doubled.size() + 1 < teeth) {
    lower = Law::add(lower, p);
    doubled.push_back(p = Law::twice(p));
    for (size_t i = 1; i < spacing; ++i) p = Law::twice(p);
  }
  SecretVector<typename Law::Value> sums = {Law::add(p, Law::negate(lower))};
  for (const auto& tooth : doubled) {
    for (size_t i = 0, size = sums.size(); i < size; ++i) sums.push_back(Law::add(sums[i], tooth));
  }
  return sums;
}

template <class Law>
concept HasAffineEntries = !std::is_same_v<typename Law::Entry, typename Law::Value>;

// For each base in turn: p, 3p, 5p and so on, and then their images under the endomorphism, for the
// other parts of a split scalar.
template <class Law>
class Tables {
  using Value = typename Law::Value;
  using Entry = typename Law::Entry;
  using F = typename Law::Field;

 public:
  Tables(std::span<const Value> bases, size_t count) {
    entries_.reserve(bases.size() * count * Law::kDimension);
    if constexpr (HasAffineEntries<Law>) {
      add_with_one_z(bases, count);
    } else {
      for (const Value& p : bases) {
        const Value step = Law::twice(p);
        entries_.push_back(p);
        for (size_t i = 1; i < count; ++i) entries_.push_back(Law::add(entries_.back(), step));
        add_images(count);
      }
    }
  }

  std::span<const Entry> entries() const { return entries_; }

  // Brings a sum of entries back to the curve of the bases.
  Value restore(Value sum) const {
    if constexpr (HasAffineEntries<Law>) sum.z = sum.z * z_;
    return sum;
  }

 private:
  void add_images(size_t count) {
    for (size_t i = count; i < count * Law::kDimension; ++i)
      entries_.push_back(Law::endomorphism(entries_[entries_.size() - count]));
  }

  // Points with one z are affine on an isomorphic curve, so they need no inversion. That curve has
  // the same endomorphism if z is in Fp. So each table is scaled by the z of all the others, and in
  // Fp2 by the conjugate of the product too.
  void add_with_one_z(std::span<const Value> bases, size_t count) {
    SecretVector<OddMultiples<F>> multiples;
    SecretVector<F> factors, later(bases.size(), F::one());
    for (const Value& p : bases) {
      const F z = multiples.emplace_back(p, count).z();
      factors.push_back(select(where_zero(z), F::one(), z));
    }
    for (size_t i = bases.size() - 1; i > 0; --i) later[i - 1] = later[i] * factors[i];
    z_ = F::one();
    if constexpr (requires { z_.c1; }) z_ = conjugate(later[0] * factors[0]);
    for (size_t i = 0; i < bases.size(); ++i) {
      multiples[i].add_scaled(entries_, select(where_zero(bases[i].z), F{}, z_ * later[i]));
      add_images(count);
      z_ = z_ * factors[i];
    }
  }

  SecretVector<Entry> entries_;
  F z_;
};

}  // namespace abebench::pairing
