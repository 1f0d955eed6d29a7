// G1, G2 and GT over residues, for one element at a time. laws.h says what a Law has.
//
// Residues cannot be compared cheaply, so points are projective, with the complete formulas of
// Renes, Costello and Batina (2016). Those hold on these curves and twists, whose orders are odd.
// They are two rounds of sums of products, which is also the fewest reductions.
#pragma once

#include "abebench/pairing/ifma/tower.h"
#include "abebench/pairing/laws.h"

ABEBENCH_BEGIN_LANES

// (x / z, y / z), or the identity if z = 0.
template <class E>
struct Projective {
  E x, y, z;
};

// 3 b x, for the b of the curve or of the twist.
template <class C, class T>
ABEBENCH_INLINE auto times_3b(const T& x) {
  if constexpr (!requires { x.c1; }) {
    return scaled<3 * C::kB>(x);
  } else if constexpr (C::kIsBn) {
    return scaled<3>(times_conjugate_xi(x));
  } else {
    return scaled<3 * C::kB>(times_xi(x));
  }
}

// The two rounds of a doubling. The first gives y^2, 3b z^2, 2yz and 2xy.
template <class C, class E>
ABEBENCH_INLINE void begin_doubling(auto& out, const Projective<E>& p) {
  out << square(p.y) << times_3b<C>(square(p.z));
  out << dot(scaled<2>(p.z), p.y) << dot(scaled<2>(p.x), p.y);
}
template <class E>
ABEBENCH_INLINE void end_doubling(auto& out, const E& yy, const E& e, const E& yz, const E& xy) {
  out << dot(yy - scaled<3>(e), xy);
  out << add_products(square(yy), scaled<3>(e), yy - e, scaled<3>(e), yy);
  out << dot(scaled<2>(yy), scaled<2>(yz));
}

template <class C, class A, class E>
[[gnu::noinline]] Projective<E> double_point(const Projective<E>& p) {
  Reducer<A, std::array<E, 4>> first;
  begin_doubling<C>(first, p);
  const auto [yy, e, yz, xy] = first.finish();
  Reducer<A, Projective<E>> out;
  end_doubling(out, yy, e, yz, xy);
  return out.finish();
}

template <class C, class A, class E>
[[gnu::noinline]] Projective<E> add_points(const Projective<E>& p, const Projective<E>& q) {
  Reducer<A, std::array<E, 6>> first;
  first << dot(scaled<3>(p.x), q.x) << dot(p.y, q.y) << times_3b<C>(dot(p.z, q.z));
  first << dot(p.x, q.y, p.y, q.x) << dot(p.y, q.z, p.z, q.y)
        << times_3b<C>(dot(p.x, q.z, p.z, q.x));
  const auto [xx, yy, zz, xy, yz, xz] = first.finish();
  Reducer<A, Projective<E>> out;
  out << dot(yy - zz, xy, -yz, xz) << dot(yy - zz, yy + zz, xx, xz) << dot(yz, yy + zz, xx, xy);
  return out.finish();
}

// What the three groups share. Self has of() and the types.
template <class Self, class Law, class T>
struct OneAtATime : Endomorphism<typename Law::Curve, Law::kDimension> {
  using Field = typename Law::Field;
  using Fixed = T;
  static constexpr size_t kWays = 1;

  static T enter(const std::array<const typename Law::Value*, 1>& values) {
    return Self::of(*values[0]);
  }
  static SecretVector<T> fix(std::span<const typename Law::Entry> table) {
    SecretVector<T> all;
    all.reserve(table.size());
    for (const auto& entry : table) all.push_back(Self::of(Law::value(entry)));
    return all;
  }
  static T pick(std::span<const T> table, std::array<uint64_t, 1> index, Mask negated) {
    Row everywhere;
    everywhere.fill(index[0]);
    return Self::negate_where(negated, scan_lanes<T, Vector>(table, everywhere));
  }
};

template <class Law, class A, class E = decltype(to_residues(typename Law::Field{}))>
struct ResiduePointLaw : OneAtATime<ResiduePointLaw<Law, A, E>, Law, Projective<E>> {
  using C = typename Law::Curve;
  using F = typename Law::Field;
  using Value = Projective<E>;
  using Entry = Value;

  static Value of(const Jacobian<F>& p) {
    return {to_residues(p.x * p.z), to_residues(select(where_zero(p.z), F::one(), p.y)),
            to_residues(square(p.z) * p.z)};
  }
  static std::array<Jacobian<F>, 1> leave(const Value& p) {
    const F z = to_field<A>(p.z);
    return {{{to_field<A>(p.x) * z, to_field<A>(p.y) * square(z), z}}};
  }

  static const Value& identity() {
    static const Value value = of({});
    return value;
  }
  static Value twice(const Value& p) { return double_point<C, A>(p); }
  static Value add(const Value& p, const Value& q) { return add_points<C, A>(p, q); }
  static Value add_complete(const Value& p, const Value& q) { return add(p, q); }
  static Value negate_where(Mask where, const Value& p) {
    return {p.x, negated_where(where, p.y), p.z};
  }
  static Value negate(const Value& p) { return negate_where(kEveryLane, p); }
  static Value value(const Value& p) { return p; }
  static SecretVector<Value> entries(std::span<const Value> all) {
    return {all.begin(), all.end()};
  }

  static Value endomorphism(const Value& p) {
    if constexpr (Law::kDimension == 2) {
      static const E beta = to_residues(Law::beta());
      Reducer<A, E> x;
      x << dot(p.x, beta);
      return {x.finish(), p.y, p.z};
    } else {
      const auto& [x_factor, y_factor] = Ate<C, F>::psi_factors();
      static const E of_x = to_residues(x_factor), of_y = to_residues(y_factor);
      Reducer<A, std::array<E, 2>> out;
      out << dot(conjugate(p.x), of_x) << dot(conjugate(p.y), of_y);
      const auto [x, y] = out.finish();
      return {x, y, {p.z.c0, negated(p.z.c1)}};
    }
  }
};

template <class Law, class A>
struct ResidueGtLaw : OneAtATime<ResidueGtLaw<Law, A>, Law, Residue12<A>>,
                      CyclotomicLaw<Residue12<A>> {
  static Residue12<A> of(const typename Law::Value& g) { return Residue12<A>::of(g); }
  static std::array<typename Law::Value, 1> leave(const Residue12<A>& g) { return {g.in_field()}; }
  static Residue12<A> negate_where(Mask where, const Residue12<A>& g) {
    return conjugate_where(where, g);
  }
};

ABEBENCH_END_LANES
