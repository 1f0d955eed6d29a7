// Elements as compressed bytes, and the hash to G1. docs/formats.md defines both.
#pragma once

#include "abebench/core/envelope.h"
#include "abebench/core/error.h"
#include "abebench/core/rng.h"
#include "abebench/pairing/laws.h"

namespace abebench::pairing {

// Calls visit on each coefficient in Fp, from the lowest.
template <class T, class Visit>
void for_each_coefficient(T& x, Visit visit) {
  if constexpr (requires { x.value; }) {
    visit(x);
  } else if constexpr (requires { x.y; }) {
    for (auto* part : {&x.x, &x.y}) for_each_coefficient(*part, visit);
  } else {
    for (auto* part : {&x.c0, &x.c1}) for_each_coefficient(*part, visit);
    if constexpr (requires { x.c2; }) for_each_coefficient(x.c2, visit);
  }
}

// Big-endian, with the highest coefficient first.
template <class T>
Bytes field_bytes(const T& x) {
  Bytes bytes;
  for_each_coefficient(x, [&](const auto& c) {
    const auto integer = c.integer();
    std::ranges::copy(std::as_bytes(std::span(integer)), std::back_inserter(bytes));
  });
  std::ranges::reverse(bytes);
  return bytes;
}

// In: sizeof(T) bytes. Empty if a coefficient is not below p.
template <class T>
std::optional<T> field_from(std::span<const std::byte> bytes) {
  T x;
  bool in_range = true;
  for_each_coefficient(x, [&]<class Base>(Base& c) {
    typename Base::Value integer;
    std::ranges::reverse_copy(bytes.last(sizeof(c)), reinterpret_cast<std::byte*>(&integer));
    bytes = bytes.first(bytes.size() - sizeof(c));
    const auto read = Base::from_integer(integer);
    in_range &= read.has_value();
    c = read.value_or(Base{});
  });
  return in_range ? std::optional(x) : std::nullopt;
}

// A point is its x, with flags in the spare top bits.
template <class Law>
struct Encoding {
  using C = typename Law::Curve;
  using F = typename Law::Field;
  static constexpr size_t kSize = sizeof(F);

  static Bytes encode(const Affine<F>& p) {
    Bytes bytes = field_bytes(p.x);
    bytes[0] |= std::byte(C::kAlways | (p.is_identity()   ? C::kIdentity
                                        : p.y.is_larger() ? C::kLarger
                                                          : 0));
    return bytes;
  }

  // The point of the curve that has this x and the flagged y, whatever the other flags say.
  static std::optional<Affine<F>> lift(Bytes bytes) {
    const bool larger = (bytes[0] & std::byte{C::kLarger}) != std::byte{};
    bytes[0] &= std::byte{C::kLarger - 1};
    const std::optional<F> x = field_from<F>(bytes);
    const std::optional<F> y = x ? square_root(square(*x) * *x + Law::b()) : std::nullopt;
    if (!y) return std::nullopt;
    return Affine<F>{*x, y->is_larger() == larger ? *y : -*y};
  }

  static Affine<F> decode(std::span<const std::byte> bytes) {
    if (std::ranges::equal(bytes, encode({}))) return {};
    const auto p = lift({bytes.begin(), bytes.end()});
    if (!p || !std::ranges::equal(bytes, encode(*p)))
      throw FormatError("a point is not on the curve");
    if (!Law::is_member(*p)) throw FormatError("a point is not in the subgroup");
    return *p;
  }

  // Tries random x until one is on the curve, and clears the cofactor of a BLS curve by 1 - z.
  static Jacobian<F> hash(Rng& stream) {
    static const SignedLimbs cofactor = SignedLimbs::of(C::kIsBn ? 1 : 1 - parameter<C>());
    for (Bytes bytes(kSize);;) {
      stream.fill(bytes);
      if (const auto p = lift(bytes)) return multiply_naf<Law>(Law::value(*p), cofactor);
    }
  }
};

// An element of GT is stored as the one c in Fp6 for which it equals (c + w) / (c - w). No c gives
// 1, so c = 0 stands for it: that would give -1, which is not in GT.
template <class C, class A>
struct Encoding<GtLaw<C, A>> {
  using F = Fp2<A>;
  static constexpr size_t kSize = sizeof(Fp6<F>);

  static Bytes encode(const Fp12<F>& g) {
    return field_bytes((g.c0 + Fp12<F>::one().c0) * inverse(g.c1));
  }

  static Fp12<F> decode(std::span<const std::byte> bytes) {
    const auto c = field_from<Fp6<F>>(bytes);
    if (!c) throw FormatError("an element of GT has a coefficient out of range");
    if (*c == Fp6<F>{}) return Fp12<F>::one();
    const Fp12<F> above = {*c, Fp12<F>::one().c0}, g = above * inverse(conjugate(above));
    if (!GtLaw<C, A>::is_member(g)) throw FormatError("an element of GT is not in the subgroup");
    return g;
  }
};

}  // namespace abebench::pairing
