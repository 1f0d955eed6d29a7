// Elements as compressed bytes, and the hash to G1. docs/formats.md defines both. Reading reveals
// only whether the bytes are valid, and whether they are the identity's.
#pragma once

#include "abebench/core/envelope.h"
#include "abebench/core/error.h"
#include "abebench/core/rng.h"
#include "abebench/pairing/field/roots.h"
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
  using Roots = void (*)(std::span<typename F::Base>);
  static constexpr size_t kSize = sizeof(F);
  static constexpr const char* kNoMember = "a point is not in the subgroup";

  static Bytes encode(const Affine<F>& p) {
    Bytes bytes = field_bytes(p.x);
    bytes[0] |=
        std::byte(C::kAlways | (where_zero(p.y) & C::kIdentity) | (where_larger(p.y) & C::kLarger));
    return bytes;
  }

  // Points of the curve, which may be outside the subgroup. In: a multiple of kSize bytes.
  static SecretVector<Affine<F>> decode(std::span<const std::byte> bytes, Roots roots) {
    const FormatError invalid("a point is not on the curve");
    SecretVector<Affine<F>> points(bytes.size() / kSize);
    std::vector<size_t> finite;
    SecretVector<F> squares;
    for (size_t i = 0; i < points.size(); ++i) {
      const auto encoded = bytes.subspan(i * kSize, kSize);
      const int flags = revealed(int(encoded[0]) & -2 * C::kLarger);
      if (flags != C::kAlways) {
        if (!std::ranges::equal(revealed_copy(encoded), encode({}))) throw invalid;
        continue;
      }
      const std::optional<F> x = x_of(encoded);
      if (!x) throw invalid;
      finite.push_back(i);
      squares.push_back(right_side(points[i].x = *x));
    }
    for (size_t j = 0; const Root<F>& y : try_roots(squares, roots)) {
      if (!everywhere(y.exists)) throw invalid;
      const size_t i = finite[j++];
      points[i].y = flagged(y.root, bytes[i * kSize]);
    }
    return points;
  }

  // Tries random x until one is on the curve, and clears the cofactor of a BLS curve by 1 - z.
  template <class Work>
  static Jacobian<F> hash(Rng& stream) {
    for (Bytes bytes(kSize);;) {
      stream.fill(bytes);
      const std::optional<F> x = x_of(bytes);
      const Root<F> y = x ? try_root(right_side(*x)) : Root<F>{};
      if (!y.exists) continue;
      const Jacobian<F> p = {*x, flagged(y.root, bytes[0]), F::one()};
      return C::kIsBn ? p
                      : Work::leave(multiply_sparse<Work>(Work::enter({&p}), C::kMinusZ + 1))[0];
    }
  }

 private:
  static F right_side(const F& x) { return square(x) * x + Law::b(); }

  static std::optional<F> x_of(std::span<const std::byte> bytes) {
    std::array<std::byte, kSize> bare;
    std::ranges::copy(bytes, bare.begin());
    bare[0] &= std::byte{C::kLarger - 1};
    return field_from<F>(bare);
  }

  // The one of y and -y that a point's first byte names.
  static F flagged(const F& y, std::byte first) {
    return select(where_larger(y) ^ where(int(first) & C::kLarger), -y, y);
  }

  static std::array<std::byte, kSize> revealed_copy(std::span<const std::byte> bytes) {
    std::array<std::byte, kSize> copy;
    std::ranges::copy(bytes, copy.begin());
    return revealed(copy);
  }
};

// An element of GT is stored as the one c in Fp6 for which it equals (c + w) / (c - w). No c gives
// 1, so c = 0 stands for it: that would give -1, which is not in GT.
template <class C, class A>
struct Encoding<GtLaw<C, A>> {
  using F = Fp2<A>;
  using Roots = InverseRoots<A>;
  static constexpr size_t kSize = sizeof(Fp6<F>);
  static constexpr const char* kNoMember = "an element of GT is not in the subgroup";

  static Bytes encode(const Fp12<F>& g) {
    return field_bytes((g.c0 + Fp12<F>::one().c0) * inverse(g.c1));
  }

  // Elements of the cyclotomic subgroup, which may be outside GT.
  static SecretVector<Fp12<F>> decode(std::span<const std::byte> bytes, Roots) {
    SecretVector<Fp12<F>> all;
    for (; !bytes.empty(); bytes = bytes.subspan(kSize)) {
      const auto c = field_from<Fp6<F>>(bytes.first(kSize));
      if (!c) throw FormatError("an element of GT has a coefficient out of range");
      const Fp12<F> above = {*c, Fp12<F>::one().c0};
      const Fp12<F> g = select(where_zero(*c), Fp12<F>::one(), above * inverse(conjugate(above)));
      const Fp12<F> g2 = frobenius(frobenius(g));
      if (frobenius(frobenius(g2)) * g != g2) throw FormatError(kNoMember);
      all.push_back(g);
    }
    return all;
  }
};

}  // namespace abebench::pairing
