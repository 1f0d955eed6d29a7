// G1, G2 and GT behind one set of additive names, for a curve C and its field arithmetic A.
//
// A Law has a group's Value, the Entry of a table, which may be cheaper to add, and the Fixed entry
// of a table that is kept. add() may reveal which special case it meets, and add_complete() does
// not. Elements are stored as the Values of these three laws. A back end may compute in others,
// which enter() and leave() convert.
#pragma once

#include "abebench/pairing/ate.h"
#include "abebench/pairing/field/fp2.h"
#include "abebench/pairing/multiply.h"

namespace abebench::pairing {

// A scalar splits along the group's endomorphism into short parts: two in G1 (Gallant, Lambert and
// Vanstone), and four in G2 and GT (Galbraith and Scott).
template <class C, size_t kParts>
struct Endomorphism {
  using Curve = C;
  static constexpr size_t kDimension = kParts;

  static const Splitter& splitter() {
    static const Splitter made = [z = parameter<C>()] {
      return kParts == 2 ? Splitter(C::g1_basis(z), C::g1_eigenvalue(z), C::kR)
                         : Splitter(C::frobenius_basis(z), C::frobenius_eigenvalue(z), C::kR);
    }();
    return made;
  }

  // An element is in its subgroup exactly if the endomorphism acts on it as this multiple does
  // (Scott, "A note on group membership tests", ePrint 2021/1130). On a BN curve, G1 needs no test.
  static constexpr bool kNeedsTest = kParts == 4 || !C::kIsBn;
  template <class Law>
  static typename Law::Value times_eigenvalue(const typename Law::Value& p) {
    const auto once = multiply_sparse<Law>(p, C::kMinusZ);
    if constexpr (C::kIsBn) return multiply_sparse<Law>(multiply_sparse<Law>(once, C::kMinusZ), 6);
    return Law::negate(kParts == 2 ? multiply_sparse<Law>(once, C::kMinusZ) : once);
  }
};

template <class V, class E>
struct StoredLaw {
  using Fixed = E;
  static constexpr size_t kWays = 1;

  static V enter(const std::array<const V*, 1>& values) { return *values[0]; }
  static std::array<V, 1> leave(const V& value) { return {value}; }
  static SecretVector<Fixed> fix(std::span<const E> table) { return {table.begin(), table.end()}; }
};

template <class F>
struct PointLaw {
  using Field = F;
  using Value = Jacobian<F>;
  using Entry = Affine<F>;

  static Value identity() { return {}; }
  static Value twice(const Value& p) { return doubled(p); }
  static Value add(const Value& p, const auto& q) { return p + q; }
  static Value add_complete(const Value& p, const auto& q) { return complete_sum(p, q); }
  static auto negate(const auto& p) { return -p; }
  static Value value(const Value& p) { return p; }
  static Value value(const Entry& p) { return Value::of(p); }
  static SecretVector<Entry> entries(std::span<const Value> points) { return to_affine(points); }
};

template <class F>
struct StoredPointLaw : PointLaw<F>, StoredLaw<Jacobian<F>, Affine<F>> {
  // From this many affine additions on, they save more than their inversion costs.
  static constexpr size_t kLeastPairs = std::is_same_v<F, typename F::Base> ? 32 : 12;

  static Affine<F> pick(std::span<const Affine<F>> table, std::array<uint64_t, 1> index,
                        Mask negated) {
    const Affine<F> p = F::Base::Scanner::scan(table, index[0]);
    return {p.x, select(negated, -p.y, p.y)};
  }
};

template <class C, class A>
struct G1Law : StoredPointLaw<Fp<A>>, Endomorphism<C, 2> {
  using Entry = Affine<Fp<A>>;

  static Fp<A> b() { return times<C::kB>(Fp<A>::one()); }
  static const Fp<A>& beta() {
    static const Fp<A> value = *Fp<A>::from_integer(
        to_limbs<typename A::Value>(C::beta(parameter<C>()) % to_bigint(C::kP)));
    return value;
  }
  static Entry endomorphism(const Entry& p) { return {p.x * beta(), p.y}; }
};

template <class C, class A>
struct G2Law : StoredPointLaw<Fp2<A>>, Endomorphism<C, 4> {
  using Entry = Affine<Fp2<A>>;

  static Fp2<A> b() { return Ate<C, Fp2<A>>::times_twist_b(Fp2<A>::one()); }
  static Entry endomorphism(const Entry& q) { return Ate<C, Fp2<A>>::psi(q); }
};

// For any type with the operations of Fp12. twice() is right only in the cyclotomic subgroup.
template <class T>
struct CyclotomicLaw {
  using Value = T;
  using Entry = T;

  static T identity() { return T::one(); }
  static T twice(const T& g) { return cyclotomic_square(g); }
  static T add(const T& g, const T& h) { return g * h; }
  static T add_complete(const T& g, const T& h) { return g * h; }
  static T negate(const T& g) { return conjugate(g); }
  static T value(const T& g) { return g; }
  static SecretVector<T> entries(std::span<const T> all) { return {all.begin(), all.end()}; }
  static T endomorphism(const T& g) { return frobenius(g); }
};

template <class C, class A>
struct GtLaw : CyclotomicLaw<Fp12<Fp2<A>>>,
               StoredLaw<Fp12<Fp2<A>>, Fp12<Fp2<A>>>,
               Endomorphism<C, 4> {
  using Field = Fp2<A>;

  static Fp12<Field> pick(std::span<const Fp12<Field>> table, std::array<uint64_t, 1> index,
                          Mask negated) {
    const Fp12<Field> g = A::Scanner::scan(table, index[0]);
    return {g.c0, select(negated, -g.c1, g.c1)};
  }
};

}  // namespace abebench::pairing
