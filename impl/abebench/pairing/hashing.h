// The hashes to G1 and G2 of RFC 9380, whose section numbers and constants these are. BLS12-381 has
// the suites of Section 8.8. BN254 has none, and takes the map that suits any curve.
//
// A map works on a field F of the Law, or on a type that holds several of its elements in lanes.
#pragma once

#include "abebench/core/hash.h"
#include "abebench/pairing/encoding.h"

namespace abebench::pairing {

// Section 5.2, for two elements.
template <class F>
Pair<F> hash_to_field(std::string_view tag, std::string_view message) {
  using Base = typename F::Base;
  constexpr size_t kHalf = (bit_length(Base::kP) + 128 + 15) / 16;
  const auto read = [](const std::byte* bytes) {
    typename Base::Value integer{};
    std::reverse_copy(bytes, bytes + kHalf, reinterpret_cast<std::byte*>(&integer));
    return *Base::from_integer(integer);
  };
  static const Base shift =
      *Base::from_integer(to_limbs<typename Base::Value>(BigInt(1) << 8 * kHalf));
  std::array<std::byte, 4 * kHalf * sizeof(F) / sizeof(Base)> bytes;
  expand_message_xmd(tag, message, bytes);
  Pair<F> u;
  const std::byte* next = bytes.data();
  for (F* element : {&u.first, &u.second}) {
    for_each_coefficient(*element, [&](Base& c) {
      c = read(next) * shift + read(next + kHalf);
      next += 2 * kHalf;
    });
  }
  return u;
}

// A curve y^2 = x^3 + a x + b, and the isogeny from it to BLS12-381 or its twist. Vélu's formulas
// give that isogeny from the x of half its kernel, but for a last division of x and y by scale^2
// and scale^3.
template <class F>
struct IsogenousCurve {
  F a, b, z, scale;
  std::vector<F> kernel;
};

template <class A>
IsogenousCurve<Fp<A>> isogenous_curve(const Fp<A>& one) {
  const auto read = [](std::string_view hex) { return *Fp<A>::from_integer(from_hex<384>(hex)); };
  return {read("00144698a3b8e9433d693a02c96d4982b0ea985383ee66a8"
               "d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d"),
          read("12e2908d11688030018b12e8753eee3b2016c1f0f24f4070"
               "a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0"),
          times<11>(one),
          times<11>(one),
          {read("010ef325dd1e98bdf0d97a4c6b7f968ed7f31f2fbff088ac"
                "b39d5319cfc261ea18773405f325612742f0c5d90634bcf4"),
           read("0d7f2d0d03ae035321eed4c1479d13251abf0e9a96479623"
                "eb5380b575e319851fb5e5a8b43b9c1a46880f54bf2b2f7c"),
           read("105249b4cac630ce5aa18e6c1189a18c82019b4e12e491fb"
                "ac012c259ca3a67f638560b8bb416af02a4724385ed0fc8e"),
           read("140d41735b10ce710727cd9356905701a2b866b803baa468"
                "948b7f423ddcc560c9a8f1cd5f8ed4297c37464fb8bfe4a7"),
           read("1665a9c648e78314490a94f654d9b1039ab85847223bfaed"
                "9aa54f0f07736d122d1ceca1ac0e9123e753fde16e97c3d7")}};
}

template <class A>
IsogenousCurve<Fp2<A>> isogenous_curve(const Fp2<A>& one) {
  const Fp2<A> xi = times_xi(one), i = xi - one;
  return {times<240>(i), times<1012>(xi), -(xi + one), -times<3>(one), {times<6>(i - one)}};
}

// Section 6.6.3: the simplified map of Shallue, van de Woestijne and Ulas, then the isogeny.
template <class Law, class F>
class IsogenyMap {
  using Field = typename Law::Field;

 public:
  explicit IsogenyMap(const IsogenousCurve<Field>& curve = isogenous_curve(Field::one()))
      : a_(curve.a),
        b_(curve.b),
        z_(curve.z),
        scale_(curve.scale),
        root_of_minus_z_(try_root(-curve.z).root) {
    for (const Field& x : curve.kernel) {
      const Field xx = square(x);
      kernel_.push_back(
          {F(x), F(times<2>(times<3>(xx) + curve.a)), F(times<4>((xx + curve.a) * x + curve.b))});
    }
  }

  // The sum of the two images. Only the formula for doubling depends on the curve.
  Jacobian<F> operator()(const Pair<F>& u) const {
    const Jacobian<F> p = map(u.first), q = map(u.second);
    const bool same_x = everywhere(where_equal(p.x * square(q.z), q.x * square(p.z)));
    return same_x ? isogeny(p) + isogeny(q) : isogeny(p + q);
  }

 private:
  // It adds v / (X - x) + u / (X - x)^2 to a point's X.
  struct Pole {
    F x, v, u;
  };

  // Of above / below if that is a square, and otherwise of z times it (appendix F.2.1).
  Root<F> root_of_ratio(const F& above, const F& below) const {
    if constexpr (std::is_same_v<Field, typename Field::Base>) {
      const F both = above * below, root = inverse_root(both * square(below)) * both;
      const Mask is_square = where_equal(square(root) * below, above);
      return {select(is_square, root, root * root_of_minus_z_), is_square};
    } else {
      const F ratio = above * inverse(below);
      const Root<F> direct = try_root(ratio);
      return direct.exists ? direct : Root<F>{try_root(ratio * z_).root, 0};
    }
  }

  Jacobian<F> map(const F& u) const {
    const F t = z_ * square(u), s = square(t) + t;
    const F x = b_ * (s + F::one()), z = a_ * select(where_equal(s, F{}), z_, -s);  // For x / z.
    const F zz = square(z), zzz = zz * z;
    const auto [root, is_square] = root_of_ratio((square(x) + a_ * zz) * x + b_ * zzz, zzz);
    const F y = select(is_square, root, root * t * u);
    return {select(is_square, x, x * t) * z, select(where_odd(u) ^ where_odd(y), -y, y) * zzz, z};
  }

  // The new x is x / d^2. Its derivative is slope / d^3, which is also the factor of y.
  Jacobian<F> isogeny(const Jacobian<F>& p) const {
    const F z2 = square(p.z), z4 = square(z2), z6 = z4 * z2;
    F x = p.x, slope = F::one(), d = F::one();
    for (const Pole& pole : kernel_) {
      const F gap = p.x - pole.x * z2, gap2 = square(gap), dd = square(d);
      const F u = pole.u * z6, added = pole.v * z4 * gap + u;
      x = x * gap2 + added * dd;
      slope = slope * gap2 * gap - (added + u) * dd * d;
      d = d * gap;
    }
    return {x, p.y * slope, p.z * d * scale_};
  }

  F a_, b_, z_, scale_, root_of_minus_z_;
  std::vector<Pole> kernel_;
};

// Section 6.6.1: Shallue and van de Woestijne's map. One of three candidates for x is on the curve.
template <class Law, class F>
class CandidateMap {
  using Field = typename Law::Field;

 public:
  explicit CandidateMap(const Field& z = find_z())
      : b_(Law::b()),
        z_(z),
        g_(right_side(z)),
        middle_(-half(z)),
        root_(even(try_root(-times<3>(right_side(z) * square(z))).root)),
        factor_(-times<4>(right_side(z)) * inverse(times<3>(square(z)))) {}

  Jacobian<F> operator()(const Pair<F>& u) const {
    return Jacobian<F>::of(map(u.first)) + map(u.second);
  }

 private:
  static Field right_side(const Field& x) { return square(x) * x + Law::b(); }
  static Field even(const Field& x) { return where_odd(x) ? -x : x; }

  // Appendix H.1.
  static Field find_z() {
    for (Field size = Field::one();; size = size + Field::one()) {
      for (const Field& z : {size, -size}) {
        const Field g = right_side(z);
        if (g != Field{} && try_root(-times<3>(g)).exists &&
            (try_root(g).exists || try_root(right_side(-half(z))).exists))
          return z;
      }
    }
  }

  Affine<F> map(const F& u) const {
    const F t = square(u) * g_, above = F::one() + t, below = F::one() - t;
    const F over_both = inverse(above * below), step = u * below * over_both * root_;
    const F third = z_ + factor_ * square(square(above) * over_both);
    Affine<F> p{};
    Mask found = 0;
    for (const F& x : {middle_ - step, middle_ + step, third}) {
      const auto [y, exists] = try_root(square(x) * x + b_);
      p = {select(found, p.x, x), select(found, p.y, y)};
      if ((found |= exists) == kEveryLane) break;
    }
    return {p.x, select(where_odd(u) ^ where_odd(p.y), -p.y, p.y)};
  }

  F b_, z_, g_, middle_, root_, factor_;
};

// Section 7, and appendix G.3.
template <class Law, class F>
Jacobian<F> clear_cofactor(const Jacobian<F>& p) {
  using C = typename Law::Curve;
  if constexpr (std::is_same_v<typename Law::Field, typename Law::Field::Base>) {
    return C::kIsBn ? p : multiply_sparse<PointLaw<F>>(p, C::kMinusZ + 1);
  } else if constexpr (C::kIsBn) {
    return multiply_naf<Law>(p, SignedLimbs::of(2 * to_bigint(C::kP) - to_bigint(C::kR)));
  } else {
    const Affine<F> psi = Law::endomorphism(Law::entries({&p, 1})[0]);
    const Jacobian<F> inner = -multiply_sparse<Law>(p, C::kMinusZ) + psi;
    return -multiply_sparse<Law>(inner, C::kMinusZ) + -inner + -p +
           doubled(Law::value(Law::endomorphism(psi)));
  }
}

// In: what hash_to_field() gave.
template <class Law, class F>
Jacobian<F> map_to_group(const Pair<F>& u) {
  static const std::conditional_t<Law::Curve::kIsBn, CandidateMap<Law, F>, IsogenyMap<Law, F>> map;
  return clear_cofactor<Law>(map(u));
}

}  // namespace abebench::pairing
