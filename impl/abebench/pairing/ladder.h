// Sums of multiples by secret scalars, in constant time. A scalar is cut into digits that are never
// zero, each digit takes its entry by a pass over a whole table, and every addition is complete.
//
// A Law may work on several sums at once, one in each of its kWays lanes.
#pragma once

#include "abebench/pairing/affine_sums.h"
#include "abebench/pairing/split.h"
#include "abebench/pairing/tables.h"

namespace abebench::pairing {

// The sum of 2^(stride i) times entry i, over all the rails. In: there is one, and none is empty.
template <class Law>
struct Ladder {
  using Rail = SecretVector<typename Law::Entry>;

  // Adds a rail of entry(i).
  void add(size_t length, auto entry) {
    Rail& rail = rails.emplace_back();
    rail.reserve(length);
    for (size_t i = 0; i < length; ++i) rail.push_back(entry(i));
  }

  typename Law::Value climb() const {
    const Rail& longest = *std::ranges::max_element(rails, {}, &Rail::size);
    typename Law::Value sum = Law::value(longest.back());
    for (size_t i = longest.size(); i-- > 0;) {
      for (const Rail& rail : rails) {
        if (i < rail.size() && &rail[i] != &longest.back()) sum = Law::add_complete(sum, rail[i]);
      }
      for (size_t j = 0; j < stride && i > 0; ++j) sum = Law::twice(sum);
    }
    return sum;
  }

  size_t stride;
  SecretVector<Rail> rails;
};

// Four combs of six teeth. They are as large as one of eight, but a digit reads only a quarter.
struct SecretComb {
  static constexpr size_t kCombs = 4, kTeeth = 6, kSpacing = 11, kEntries = 1 << (kTeeth - 1);
  using Signs = Limbs<320 / kWordBits>;

  template <class Law>
  static SecretVector<typename Law::Entry> table(typename Law::Value p) {
    SecretVector<typename Law::Value> sums;
    for (size_t comb = 0; comb < kCombs; ++comb) {
      for (size_t i = 0; i < kSpacing && comb > 0; ++i) p = Law::twice(p);
      std::ranges::copy(comb_sums<Law>(p, kTeeth, kSpacing), std::back_inserter(sums));
    }
    return Law::entries(sums);
  }

  // Of k or k + order, whichever is odd.
  static Signs signs(Limbs256 k, const Limbs256& order) {
    constexpr size_t kTop = kCombs * kTeeth * kSpacing - 1;
    PortableWords::add(k, select(where(k[0] % 2), Limbs256{}, order));
    Signs all{};
    std::ranges::copy(halved(k), all.begin());
    all[kTop / kWordBits] = Word{1} << kTop % kWordBits;
    return all;
  }
};

template <class Law, class T>
using InEachWay = std::array<T, Law::kWays>;

constexpr size_t kWindow = 5, kOddMultiples = 1 << (kWindow - 1);

// The entry for digit_of(way) in each lane. In lanes, an index past the table gives the identity.
template <class Law>
typename Law::Entry entry_for(auto table, auto digit_of) {
  InEachWay<Law, uint64_t> indices;
  Mask negated = 0;
  for (size_t way = 0; way < Law::kWays; ++way) {
    const Digit digit = digit_of(way);
    indices[way] = digit.index;
    negated |= digit.negative << way;
  }
  return Law::pick(table, indices, Law::kWays == 1 ? where(negated) : negated);
}

// A multiple in each lane, by public scalars. The lanes must keep step, so this is a ladder too,
// but only as long as the longest part. An even part is done as the odd one above it, less the
// base.
template <class Law>
typename Law::Value multiply_in_lanes(const typename Law::Value& base,
                                      const InEachWay<Law, Limbs256>& k) {
  InEachWay<Law, std::array<SignedLimbs, Law::kDimension>> parts;
  for (size_t way = 0; way < Law::kWays; ++way) Law::splitter().split(k[way], parts[way]);
  constexpr size_t kWidth = kWindow - 1, kEntries = kOddMultiples / 2;
  const Tables<Law> tables({&base, 1}, kEntries);
  Ladder<Law> ladder{kWidth, {}};
  for (size_t part = 0; part < Law::kDimension; ++part) {
    size_t bits = part == 0;
    for (const auto& of_scalar : parts)
      bits = std::max(bits, bit_length(of_scalar[part].magnitude));
    if (bits == 0) continue;
    const size_t length = (bits + kWidth - 1) / kWidth, top = length * kWidth - 1;
    const auto table = tables.entries().subspan(part * kEntries, kEntries);
    ladder.add(length, [&](size_t i) {
      return entry_for<Law>(table, [&](size_t way) {
        Limbs256 signs = halved(parts[way][part].magnitude);
        signs[top / kWordBits] |= Word{1} << top % kWordBits;
        const Digit digit = digit_at(signs, i * kWidth, kWidth, 1);
        return Digit{digit.index, digit.negative != parts[way][part].negative};
      });
    });
    ladder.add(1, [&](size_t) {
      return entry_for<Law>(table, [&](size_t way) {
        return Digit{parts[way][part].magnitude[0] % 2 * kEntries, !parts[way][part].negative};
      });
    });
  }
  return tables.restore(ladder.climb());
}

// One sum of multiples, in each lane.
template <class Law>
class SecretSum {
  using Value = typename Law::Value;

 public:
  using Scalars = InEachWay<Law, Limbs256>;

  // Starts with the sum of k[i] bases[i].
  SecretSum(std::span<const Value> bases, std::span<const Scalars> k) {
    if (bases.empty()) return;
    const auto& entries = tables_.emplace(bases, kOddMultiples).entries();
    const size_t length = (Law::splitter().odd_length() + kWindow - 1) / kWindow;
    for (size_t base = 0; base < bases.size(); ++base) {
      InEachWay<Law, std::array<Limbs256, Law::kDimension>> parts;
      for (size_t way = 0; way < Law::kWays; ++way)
        Law::splitter().split_odd(k[base][way], length * kWindow, parts[way]);
      for (size_t part = 0; part < Law::kDimension; ++part) {
        const auto table =
            entries.subspan((base * Law::kDimension + part) * kOddMultiples, kOddMultiples);
        variable_.add(length, [&](size_t i) {
          return entry_for<Law>(table, [&](size_t way) {
            return digit_at(parts[way][part], i * kWindow, kWindow, 1);
          });
        });
      }
    }
  }

  // Adds k times a fixed base, given its SecretComb::table().
  void add_fixed(std::span<const typename Law::Fixed> table, const Scalars& k) {
    using C = SecretComb;
    InEachWay<Law, C::Signs> signs;
    for (size_t way = 0; way < Law::kWays; ++way) signs[way] = C::signs(k[way], Law::Curve::kR);
    for (size_t comb = 0; comb < C::kCombs; ++comb) {
      fixed_.add(C::kSpacing, [&](size_t i) {
        return entry_for<Law>(table.subspan(comb * C::kEntries, C::kEntries), [&](size_t way) {
          return digit_at(signs[way], comb * C::kTeeth * C::kSpacing + i, C::kTeeth, C::kSpacing);
        });
      });
    }
  }

  // Several sums are faster together, because their additions share inversions.
  static SecretVector<Value> finish(std::span<SecretSum> sums) {
    if constexpr (HasAffineEntries<Law>) {
      std::vector<Rails<typename Law::Field>*> all;
      for (SecretSum& sum : sums) all.insert(all.end(), {&sum.variable_.rails, &sum.fixed_.rails});
      merge_rails<typename Law::Field>(all, Law::kLeastPairs);
    }
    SecretVector<Value> totals;
    for (const SecretSum& sum : sums) totals.push_back(sum.total());
    return totals;
  }

 private:
  Value total() const {
    if (!tables_) return fixed_.climb();
    const Value sum = tables_->restore(variable_.climb());
    return fixed_.rails.empty() ? sum : Law::add_complete(sum, fixed_.climb());
  }

  std::optional<Tables<Law>> tables_;
  Ladder<Law> variable_{kWindow, {}}, fixed_{1, {}};
};

}  // namespace abebench::pairing
