// Fp12 over residues, as Fp2[w]/(w^6 - xi), with the operations of field/fp12.h. The formulas are
// schoolbook ones, so that each coefficient of a result is reduced once.
#pragma once

#include "abebench/pairing/field/fp12.h"
#include "abebench/pairing/ifma/complex.h"

ABEBENCH_BEGIN_LANES

template <class A>
struct Residue12 {
  static Residue12 of(const Fp12<Fp2<A>>& a) {
    return {{to_residues(a.c0.c0), to_residues(a.c1.c0), to_residues(a.c0.c1), to_residues(a.c1.c1),
             to_residues(a.c0.c2), to_residues(a.c1.c2)}};
  }
  Fp12<Fp2<A>> in_field() const {
    return {{to_field<A>(c[0]), to_field<A>(c[2]), to_field<A>(c[4])},
            {to_field<A>(c[1]), to_field<A>(c[3]), to_field<A>(c[5])}};
  }
  static const Residue12& one() {
    static const Residue12 value = of(Fp12<Fp2<A>>::one());
    return value;
  }

  Residue2 c[6];  // Of each power of w.
};

// An element's coefficients as second factors, for the powers of w from -kBelow to kTop. The place
// of w^-1 has xi times the coefficient of w^5, and so on.
template <int kBelow, int kTop>
class Wrapped {
 public:
  ABEBENCH_INLINE explicit Wrapped(const Residue2 (&c)[6]) {
    ABEBENCH_EACH(i, 0, kTop + 1) all_[kBelow + i] = factor(c[i]);
    ABEBENCH_EACH(i, 0, kBelow) all_[i] = factor(times_xi(c[6 - kBelow + i]));
  }
  ABEBENCH_INLINE const Factor2<2>& operator[](int power) const { return all_[kBelow + power]; }

 private:
  Factor2<2> all_[kBelow + kTop + 1];
};

// In these four, `result` may be an operand.
template <class A>
[[gnu::noinline]] void multiply(Residue12<A>& result, const Residue12<A>& x,
                                const Residue12<A>& y) {
  const Wrapped<5, 5> b(y.c);
  Reducer<A, Residue12<A>> out;
  for (int k = 0; k < 6; ++k) {
    out << dot(x.c[0], b[k], x.c[1], b[k - 1], x.c[2], b[k - 2], x.c[3], b[k - 3], x.c[4], b[k - 4],
               x.c[5], b[k - 5]);
  }
  out.finish(result);
}

// x (b0 + b1 w^kMiddle + b3 w^3).
template <int kMiddle, class A>
[[gnu::noinline]] void multiply_by_line(Residue12<A>& result, const Residue12<A>& x, const auto& b0,
                                        const Residue2& b1, const auto& b3) {
  const auto first = factor(b0);
  Reducer<A, Residue12<A>> out;
  for (int k = 0; k < kMiddle; ++k)
    out << dot(x.c[k], first, x.c[k + 6 - kMiddle], times_xi(b1), x.c[k + 3], times_xi(b3));
  for (int k = kMiddle; k < 3; ++k)
    out << dot(x.c[k], first, x.c[k - kMiddle], b1, x.c[k + 3], times_xi(b3));
  for (int k = 3; k < 6; ++k) out << dot(x.c[k], first, x.c[k - kMiddle], b1, x.c[k - 3], b3);
  out.finish(result);
}

template <class A>
[[gnu::noinline]] void square(Residue12<A>& result, const Residue12<A>& x) {
  const Wrapped<2, 2> a(x.c);
  Reducer<A, Residue12<A>> out;
  for (int i = 0; i < 3; ++i) {
    const auto one = scaled<2>(x.c[i + 1]), two = scaled<2>(x.c[i + 2]);
    out << add_products(add_square(xi_square(x.c[i + 3]), x.c[i]), one, a[i - 1], two, a[i - 2]);
    out << dot(one, a[i], two, a[i - 1], scaled<2>(x.c[i + 3]), a[i - 2]);
  }
  out.finish(result);
}

// Granger and Scott's, as in field/cyclotomic.h. The linear terms are products with 2/3 and -2/3.
template <class A>
[[gnu::noinline]] void cyclotomic_square(Residue12<A>& result, const Residue12<A>& x) {
  static const Fp<A> ratio = times<2>(inverse(times<3>(Fp<A>::one())));
  static const Residue plus = to_residues(ratio), minus = to_residues(-ratio);
  Reducer<A, Residue12<A>> out;
  ABEBENCH_EACH(i, 0, 3) {
    const size_t j = (i + 2) % 3;
    out << scaled<3>(add_products(add_square(xi_square(x.c[i + 3]), x.c[i]), x.c[2 * i], minus));
    if (i == 0) {
      out << scaled<3>(dot(scaled<2>(x.c[j]), times_xi(x.c[j + 3]), x.c[2 * i + 1], plus));
    } else {
      out << scaled<3>(dot(scaled<2>(x.c[j]), x.c[j + 3], x.c[2 * i + 1], plus));
    }
  }
  out.finish(result);
}

template <class A>
Residue12<A> operator*(const Residue12<A>& x, const Residue12<A>& y) {
  Residue12<A> product;
  multiply(product, x, y);
  return product;
}

template <class A>
Residue12<A> cyclotomic_square(const Residue12<A>& x) {
  Residue12<A> result;
  cyclotomic_square(result, x);
  return result;
}

// Whole squares cost less here than Karabina's compressed ones with their inversion.
template <uint64_t kExponent, class A>
Residue12<A> cyclotomic_power(const Residue12<A>& x) {
  Residue12<A> power = x;
  for (int bit = std::bit_width(kExponent) - 1; bit-- > 0;) {
    cyclotomic_square(power, power);
    if (kExponent >> bit & 1) multiply(power, power, x);
  }
  return power;
}

template <class A>
[[gnu::noinline]] Residue12<A> conjugate_where(Mask where, const Residue12<A>& x) {
  return {{x.c[0], negated_where(where, x.c[1]), x.c[2], negated_where(where, x.c[3]), x.c[4],
           negated_where(where, x.c[5])}};
}
template <class A>
Residue12<A> conjugate(const Residue12<A>& x) {
  return conjugate_where(kEveryLane, x);
}

template <class A>
[[gnu::noinline]] Residue12<A> frobenius(const Residue12<A>& x) {
  const auto& g = frobenius_factors<Fp2<A>>();
  static const auto factors = Residue12<A>::of({{g[0], g[2], g[4]}, {g[1], g[3], g[5]}});
  Reducer<A, Residue12<A>> out;
  for (size_t i = 0; i < 6; ++i) out << dot(conjugate(x.c[i]), factors.c[i]);
  return out.finish();
}

template <class A>
Residue12<A> inverse(const Residue12<A>& x) {
  return Residue12<A>::of(inverse(x.in_field()));
}

ABEBENCH_END_LANES
