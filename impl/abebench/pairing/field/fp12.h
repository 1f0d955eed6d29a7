// Fp12 = Fp6[w]/(w^2 - v).
#pragma once

#include "abebench/pairing/field/fp6.h"

namespace abebench::pairing {

// Entry k is xi^(k (p - 1) / 6), the factor by which the Frobenius map multiplies w^k.
template <class F>
const std::array<F, 6>& frobenius_factors() {
  static const std::array<F, 6> factors = [] {
    using Value = typename F::Base::Value;
    std::array<F, 6> all = {F::one(),
                            power(times_xi(F::one()), to_limbs<Value>(to_bigint(F::Base::kP) / 6))};
    for (size_t k = 2; k < all.size(); ++k) all[k] = all[k - 1] * all[1];
    return all;
  }();
  return factors;
}

template <class F>
struct Fp12 {
  static Fp12 one() { return {{F::one(), {}, {}}, {}}; }

  friend bool operator==(const Fp12& a, const Fp12& b) { return everywhere(where_equal(a, b)); }
  // The power p^6. In the cyclotomic subgroup, that is the inverse.
  friend Fp12 conjugate(const Fp12& a) { return {a.c0, -a.c1}; }

  [[gnu::noinline]] friend Fp12 operator*(const Fp12& a, const Fp12& b) {
    return join(multiply_wide(a.c0, b.c0), multiply_wide(a.c1, b.c1),
                multiply_wide(a.c0 + a.c1, b.c0 + b.c1));
  }

  // Squares as for complex numbers, with two products in Fp6.
  [[gnu::noinline]] friend Fp12 square(const Fp12& a) {
    const Fp6<F> both = a.c0 * a.c1;
    return {subtract_times_v((a.c0 + a.c1) * add_times_v(a.c0, a.c1) - both, both), both + both};
  }

  friend Fp12 inverse(const Fp12& a) {
    const Fp6<F> scale = inverse(reduce(subtract_times_v(square_wide(a.c0), square_wide(a.c1))));
    return {a.c0 * scale, -(a.c1 * scale)};
  }

  [[gnu::noinline]] friend Fp12 frobenius(const Fp12& a) {
    const auto& g = frobenius_factors<F>();
    return {{conjugate(a.c0.c0), conjugate(a.c0.c1) * g[2], conjugate(a.c0.c2) * g[4]},
            {conjugate(a.c1.c0) * g[1], conjugate(a.c1.c1) * g[3], conjugate(a.c1.c2) * g[5]}};
  }

  // a (b0 + b1 w + b3 w^3).
  [[gnu::noinline]] friend Fp12 multiply_013(const Fp12& a, const F& b0, const F& b1, const F& b3) {
    return join(
        {multiply_wide(a.c0.c0, b0), multiply_wide(a.c0.c1, b0), multiply_wide(a.c0.c2, b0)},
        multiply_wide(a.c1, b1, b3), multiply_wide(a.c0 + a.c1, b0 + b1, b3));
  }

  // a (b0 + b2 w^2 + b3 w^3).
  [[gnu::noinline]] friend Fp12 multiply_023(const Fp12& a, const F& b0, const F& b2, const F& b3) {
    return join(multiply_wide(a.c0, b0, b2),
                {times_xi(multiply_wide(a.c1.c2, b3)), multiply_wide(a.c1.c0, b3),
                 multiply_wide(a.c1.c1, b3)},
                multiply_wide(a.c0 + a.c1, b0, b2 + b3));
  }

  Fp6<F> c0, c1;

 private:
  // Finishes Karatsuba's method from three products: of the c0s, the c1s, and the sums c0 + c1.
  static Fp12 join(const Fp6Wide<F>& low, const Fp6Wide<F>& high, const Fp6Wide<F>& sums) {
    return {reduce(add_times_v(low, high)), reduce(sums - low - high)};
  }
};

}  // namespace abebench::pairing
