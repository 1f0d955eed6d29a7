// Multiples by public scalars: the methods of the NEON paper, Section 4.1, written once for the
// three groups. Their time depends on the scalar, but not on the base. laws.h says what a Law has.
#pragma once

#include "abebench/pairing/portable/words.h"
#include "abebench/pairing/split.h"
#include "abebench/pairing/tables.h"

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
    if (negated)
      add(Law::negate(term));
    else
      add(term);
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

// The sum of several multiples, with their doublings shared (Straus, 1964). In: the odd multiples
// of each base.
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

// By doubling and adding, for a k > 0 with few bits set.
template <class Law>
typename Law::Value multiply_sparse(const typename Law::Value& p, uint64_t k) {
  typename Law::Value sum = p;
  for (int bit = std::bit_width(k) - 1; bit-- > 0;) {
    sum = Law::twice(sum);
    if (k >> bit & 1) sum = Law::add(sum, p);
  }
  return sum;
}

// w-NAF with w = 3. It needs no endomorphism, so p may be outside the subgroup.
template <class Law>
typename Law::Value multiply_naf(const typename Law::Value& p, const SignedLimbs& k) {
  if (k.magnitude == Limbs256{1}) return k.negative ? Law::negate(p) : p;
  const Naf naf(k, 3);
  const std::array multiples = {p, Law::add(p, Law::twice(p))};
  return sum_of_multiples<Law, typename Law::Value>({&naf, 1}, multiples);
}

// The sum of k[i] bases[i], with each part of a split scalar in width-5 NAF. In: there is a base.
template <class Law>
typename Law::Value multiply_split(std::span<const typename Law::Value> bases,
                                   std::span<const Limbs256> k) {
  constexpr size_t kWidth = 5;
  std::vector<Naf> scalars;
  for (const Limbs256& each : k) {
    std::array<SignedLimbs, Law::kDimension> parts;
    Law::splitter().split(each, parts);
    for (const SignedLimbs& part : parts) scalars.emplace_back(part, kWidth);
  }
  const Tables<Law> tables(bases, 1 << (kWidth - 2));
  return tables.restore(sum_of_multiples<Law, typename Law::Entry>(scalars, tables.entries()));
}

// Multiplies a fixed base by the comb method with eight teeth, in Hamburg's signed form.
template <class Law>
class SignedComb {
 public:
  explicit SignedComb(typename Law::Value p)
      : table_(Law::entries(comb_sums<Law>(p, kTeeth, kSpacing))) {}

  // In: k is below the group's order r. An even k is done as -(r - k).
  typename Law::Value multiply(const Limbs256& k) const {
    const bool negated = k[0] % 2 == 0;
    Limbs256 opposite = Law::Curve::kR;
    PortableWords::subtract(opposite, k);
    Limbs256 signs = halved(negated ? opposite : k);
    signs.back() |= Word{1} << (kWordBits - 1);
    Accumulator<Law> total;
    for (size_t i = kSpacing; i-- > 0;) {
      const Digit digit = digit_at(signs, i, kTeeth, kSpacing);
      total.twice();
      total.add(table_[digit.index], digit.negative != negated);
    }
    return total.sum();
  }

  size_t bytes() const { return std::span(table_).size_bytes(); }

 private:
  static constexpr size_t kTeeth = 8, kSpacing = 256 / kTeeth;

  SecretVector<typename Law::Entry> table_;
};

}  // namespace abebench::pairing
