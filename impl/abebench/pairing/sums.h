// Many sums of multiples at once, for Group::combine(). Each sum shares its doublings among its
// terms (Straus, 1964), and all share one inversion for their tables.
#pragma once

#include "abebench/pairing/multiply.h"

namespace abebench::pairing {

// One term of a sum: k times a point, or times the base of a comb.
template <class Law>
struct Multiple {
  Limbs256 k;
  const typename Law::Value* point;
  const SignedComb<Law>* comb;
};

// The terms of each sum in turn. All sums have `width` terms, with their combs in the same places.
template <class Law>
struct Sums {
  size_t size() const { return terms.size() / width; }
  Sums part(size_t first, size_t count) const {
    return {terms.subspan(first * width, count * width), width};
  }

  std::span<const Multiple<Law>> terms;
  size_t width;
};

template <class Law>
std::vector<typename Law::Value> compute(const Sums<Law>& sums) {
  using Entry = typename Law::Entry;
  using Comb = SignedComb<Law>;
  using F = typename Law::Field;
  std::vector<OddMultiples<F, kOddMultiples>> multiples;
  std::vector<F> scales;
  for (const Multiple<Law>& term : sums.terms) {
    if (term.point) scales.push_back(multiples.emplace_back(*term.point).z());
  }
  invert_all<F>(scales);
  std::vector<typename Law::Value> results;
  size_t next = 0;
  for (size_t index = 0; index < sums.size(); ++index) {
    std::vector<Naf> scalars;
    std::vector<Entry> tables;
    std::vector<typename Comb::Digits> combs;
    size_t length = 0;
    for (const auto& [k, point, comb] : sums.part(index, 1).terms) {
      if (comb) {
        combs.push_back(comb->digits(k));
        length = std::max(length, Comb::kSpacing);
        continue;
      }
      for (const SignedLimbs& part : split_scalar<Law>(k))
        length = std::max(length, scalars.emplace_back(part, kNafWidth).size);
      add_tables<Law>(tables, multiples[next].scaled(scales[next]));
      ++next;
    }
    Accumulator<Law> total;
    for (size_t i = length; i-- > 0;) {
      total.twice();
      for (size_t j = 0; j < scalars.size(); ++j) {
        if (const int digit = scalars[j].digits[i])
          total.add(tables[j * kOddMultiples + std::abs(digit) / 2], digit < 0);
      }
      if (i >= Comb::kSpacing) continue;
      for (const auto& digits : combs) total.add(*digits[i].entry, digits[i].negated);
    }
    results.push_back(total.sum());
  }
  return results;
}

}  // namespace abebench::pairing
