// The scalar multiplications of the NEON paper, Section 4.1, written once for the three groups. A
// Law from laws.h gives a group's Value, and the Entry that tables hold, which is cheaper to add.
#pragma once

#include <optional>

#include "abebench/pairing/odd_multiples.h"
#include "abebench/pairing/portable/words.h"
#include "abebench/pairing/split.h"

namespace abebench::pairing {

// A running sum. It skips the doublings and the addition while it is still the initial identity.
template <class Law>
class Accumulator {
 public:
  void twice() {
    if (started_) sum_ = Law::twice(sum_);
  }

  template <class Term>
  void add(const Term& term, bool negated) {
    negated ? add(Law::negate(term)) : add(term);
  }

  const typename Law::Value& sum() const { return sum_; }

 private:
  template <class Term>
  void add(const Term& term) {
    sum_ = started_ ? Law::add(sum_, term) : Law::value(term);
    started_ = true;
  }

  typename Law::Value sum_ = Law::identity();
  bool started_ = false;
};

// p, 3p, 5p, ...
template <class Law, size_t kCount>
std::array<typename Law::Value, kCount> odd_multiples(const typename Law::Value& p) {
  const auto step = Law::twice(p);
  std::array<typename Law::Value, kCount> multiples;
  multiples[0] = p;
  for (size_t i = 1; i < kCount; ++i) multiples[i] = Law::add(multiples[i - 1], step);
  return multiples;
}

// The sum of several multiples, with their doublings shared. In: the odd multiples of each base.
template <class Law, class Term>
typename Law::Value sum_of_multiples(std::span<const Naf> scalars, std::span<const Term> tables) {
  const size_t count = tables.size() / scalars.size();
  Accumulator<Law> total;
  for (size_t i = std::ranges::max(scalars, {}, &Naf::size).size; i-- > 0;) {
    total.twice();
    for (size_t j = 0; j < scalars.size(); ++j) {
      if (const int digit = scalars[j].digits[i])
        total.add(tables[j * count + std::abs(digit) / 2], digit < 0);
    }
  }
  return total.sum();
}

// w-NAF with w = 3. It needs no endomorphism, so p may be outside the subgroup.
template <class Law>
typename Law::Value multiply_naf(const typename Law::Value& p, const SignedLimbs& k) {
  if (k.magnitude == Limbs256{1}) return k.negative ? Law::negate(p) : p;
  const Naf naf(k, 3);
  return sum_of_multiples<Law, typename Law::Value>({&naf, 1}, odd_multiples<Law, 2>(p));
}

// Splits k along the group's endomorphism into short parts: two in G1 (Gallant, Lambert and
// Vanstone), and four in G2 and GT (Galbraith and Scott).
template <class Law>
std::array<SignedLimbs, Law::kDimension> split_scalar(const Limbs256& k) {
  static const Splitter splitter(Law::basis());
  std::array<SignedLimbs, Law::kDimension> parts;
  splitter.split(k, parts);
  return parts;
}

constexpr size_t kNafWidth = 5, kOddMultiples = 1 << (kNafWidth - 2);

// Adds a base's odd multiples to the tables, and their images for the other parts of a scalar.
template <class Law>
void add_tables(std::vector<typename Law::Entry>& tables,
                const std::array<typename Law::Entry, kOddMultiples>& multiples) {
  tables.insert(tables.end(), multiples.begin(), multiples.end());
  for (size_t i = kOddMultiples; i < kOddMultiples * Law::kDimension; ++i)
    tables.push_back(Law::endomorphism(tables[tables.size() - kOddMultiples]));
}

// k p, with each part of k in width-5 NAF.
template <class Law>
typename Law::Value multiply_split(const typename Law::Value& p, const Limbs256& k) {
  using F = typename Law::Field;
  const auto parts = split_scalar<Law>(k);
  std::array<Naf, Law::kDimension> scalars;
  for (size_t j = 0; j < parts.size(); ++j) scalars[j] = Naf(parts[j], kNafWidth);
  const auto sum_from = [&](const auto& multiples) {
    std::vector<typename Law::Entry> tables;
    tables.reserve(kOddMultiples * parts.size());
    add_tables<Law>(tables, multiples);
    return sum_of_multiples<Law, typename Law::Entry>(scalars, tables);
  };
  if constexpr (std::is_same_v<typename Law::Value, Jacobian<F>>) {
    // Points with one z are affine on an isomorphic curve, so they need no inversion. That curve
    // has the same endomorphism if z is in Fp.
    const OddMultiples<F, kOddMultiples> multiples(p);
    F scale = F::one();
    if constexpr (!std::is_same_v<F, typename F::Base>) scale = conjugate(multiples.z());
    const Jacobian<F> sum = sum_from(multiples.scaled(scale));
    return {sum.x, sum.y, sum.z * multiples.z() * scale};
  } else {
    return sum_from(odd_multiples<Law, kOddMultiples>(p));
  }
}

// Multiplies a fixed base by the comb method with eight teeth, in Hamburg's signed form. An odd k
// is a sum of +-2^i over every i, so half of the table is the negative of the rest and is left out.
template <class Law>
class SignedComb {
 public:
  static constexpr size_t kTeeth = 8, kSpacing = 256 / kTeeth;

  // The multiple is the sum of 2^i times digit i.
  struct Digit {
    const typename Law::Entry* entry;
    bool negated;
  };
  using Digits = std::array<Digit, kSpacing>;

  explicit SignedComb(typename Law::Value p) {
    std::array<typename Law::Value, kTeeth - 1> doubled;
    typename Law::Value lower = Law::identity();
    for (auto& tooth : doubled) {
      lower = Law::add(lower, p);
      tooth = p = Law::twice(p);
      for (size_t i = 1; i < kSpacing; ++i) p = Law::twice(p);
    }
    // The top tooth is positive, and bit t of the index gives the sign of tooth t.
    std::vector<typename Law::Value> sums = {Law::add(p, Law::negate(lower))};
    for (const auto& tooth : doubled) {
      for (size_t i = 0, size = sums.size(); i < size; ++i)
        sums.push_back(Law::add(sums[i], tooth));
    }
    table_ = Law::entries(sums);
  }

  // In: `order` is the group's order, and k is below it. An even k is done as -(order - k).
  Digits digits(const Limbs256& k, Limbs256 order = Law::Curve::kR) const {
    const bool negated = k[0] % 2 == 0;
    PortableWords::subtract(order, k);
    Limbs256 signs = halved(negated ? order : k);
    signs.back() |= Word{1} << (kWordBits - 1);
    Digits all;
    for (size_t i = 0; i < kSpacing; ++i) {
      size_t column = 0;
      for (size_t t = 0; t < kTeeth; ++t) column |= bits_at(signs, t * kSpacing + i, 1) << t;
      const bool positive = column >= table_.size();
      all[i] = {&table_[(positive ? column : ~column) & (table_.size() - 1)], positive == negated};
    }
    return all;
  }

  typename Law::Value multiply(const Limbs256& k, const Limbs256& order = Law::Curve::kR) const {
    const Digits all = digits(k, order);
    Accumulator<Law> total;
    for (size_t i = kSpacing; i-- > 0;) {
      total.twice();
      total.add(*all[i].entry, all[i].negated);
    }
    return total.sum();
  }

  const typename Law::Entry& first_entry() const { return table_[0]; }
  size_t bytes() const { return std::span(table_).size_bytes(); }

 private:
  std::vector<typename Law::Entry> table_;
};

}  // namespace abebench::pairing
