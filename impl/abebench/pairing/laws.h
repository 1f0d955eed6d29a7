// G1, G2 and GT behind one set of additive names, for a curve C and its field arithmetic A.
//
// An element is in its subgroup exactly if the endomorphism acts on it as a known short scalar
// does (Scott, "A note on group membership tests", ePrint 2021/1130).
#pragma once

#include "abebench/pairing/ate.h"
#include "abebench/pairing/field/fp2.h"
#include "abebench/pairing/multiply.h"

namespace abebench::pairing {

template <class F>
struct PointLaw {
  using Field = F;
  using Value = Jacobian<F>;
  using Entry = Affine<F>;

  static Value identity() { return {}; }
  static Value twice(const Value& p) { return doubled(p); }
  static Value add(const Value& p, const auto& q) { return p + q; }
  static auto negate(const auto& p) { return -p; }
  static Value value(const Value& p) { return p; }
  static Value value(const Entry& p) { return Value::of(p); }
  static std::vector<Entry> entries(std::span<const Value> points) { return to_affine(points); }
};

template <class C, class A>
struct G1Law : PointLaw<Fp<A>> {
  using Curve = C;
  using Entry = Affine<Fp<A>>;
  static constexpr size_t kDimension = 2;

  static Fp<A> b() { return times<C::kB>(Fp<A>::one()); }
  static Basis basis() { return C::g1_basis(parameter<C>()); }

  static const Fp<A>& beta() {
    static const Fp<A> value = *Fp<A>::from_integer(
        to_limbs<typename A::Value>(C::beta(parameter<C>()) % to_bigint(C::kP)));
    return value;
  }
  static Entry endomorphism(const Entry& p) { return {p.x * beta(), p.y}; }

  // In: a point of the curve. On a BN curve, every such point is in G1.
  static bool is_member(const Entry& p) {
    static const SignedLimbs lambda = SignedLimbs::of(0 - parameter<C>() * parameter<C>());
    return C::kIsBn ||
           multiply_naf<G1Law>(G1Law::value(p), lambda) == G1Law::value(endomorphism(p));
  }
};

template <class C>
struct FrobeniusLaw {
  using Curve = C;
  static constexpr size_t kDimension = 4;

  static Basis basis() { return C::frobenius_basis(parameter<C>()); }
  static const SignedLimbs& eigenvalue() {
    static const SignedLimbs lambda = SignedLimbs::of(C::frobenius_eigenvalue(parameter<C>()));
    return lambda;
  }
};

template <class C, class A>
struct G2Law : PointLaw<Fp2<A>>, FrobeniusLaw<C> {
  using Entry = Affine<Fp2<A>>;

  static Fp2<A> b() { return Ate<C, Fp2<A>>::times_twist_b(Fp2<A>::one()); }
  static Entry endomorphism(const Entry& q) { return Ate<C, Fp2<A>>::psi(q); }

  // In: a point of the twist.
  static bool is_member(const Entry& q) {
    return multiply_naf<G2Law>(G2Law::value(q), G2Law::eigenvalue()) ==
           G2Law::value(endomorphism(q));
  }
};

template <class C, class A>
struct GtLaw : FrobeniusLaw<C> {
  using Field = Fp2<A>;
  using Value = Fp12<Field>;
  using Entry = Value;

  static Value identity() { return Value::one(); }
  static Value twice(const Value& g) { return cyclotomic_square(g); }
  static Value add(const Value& g, const Value& h) { return g * h; }
  static Value negate(const Value& g) { return conjugate(g); }
  static Value value(const Value& g) { return g; }
  static std::vector<Entry> entries(std::span<const Value> all) { return {all.begin(), all.end()}; }
  static Entry endomorphism(const Entry& g) { return frobenius(g); }

  // In: not zero. The first test is for the cyclotomic subgroup, outside which `twice` is wrong.
  static bool is_member(const Value& g) {
    const Value g1 = frobenius(g), g2 = frobenius(g1);
    return frobenius(frobenius(g2)) * g == g2 && multiply_naf<GtLaw>(g, GtLaw::eigenvalue()) == g1;
  }
};

}  // namespace abebench::pairing
