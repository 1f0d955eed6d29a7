// Fp6 = Fp2[v]/(v^3 - xi), over any type with the operations of Fp2.
#pragma once

#include "abebench/pairing/field/fp.h"

namespace abebench::pairing {

// With wide coefficients, this is a product whose reduction is put off.
template <class F>
struct Fp6 {
  friend Fp6 operator+(const Fp6& a, const Fp6& b) {
    return {a.c0 + b.c0, a.c1 + b.c1, a.c2 + b.c2};
  }
  friend Fp6 operator-(const Fp6& a, const Fp6& b) {
    return {a.c0 - b.c0, a.c1 - b.c1, a.c2 - b.c2};
  }
  friend Fp6 operator-(const Fp6& a) { return {-a.c0, -a.c1, -a.c2}; }

  // a + b v and a - b v.
  friend Fp6 add_times_v(const Fp6& a, const Fp6& b) {
    return {a.c0 + times_xi(b.c2), a.c1 + b.c0, a.c2 + b.c1};
  }
  friend Fp6 subtract_times_v(const Fp6& a, const Fp6& b) {
    return {a.c0 - times_xi(b.c2), a.c1 - b.c0, a.c2 - b.c1};
  }

  F c0, c1, c2;
};

template <class F>
using Fp6Wide = Fp6<typename F::Wide>;

template <class W>
auto reduce(const Fp6<W>& a) -> Fp6<decltype(reduce(a.c0))> {
  return {reduce(a.c0), reduce(a.c1), reduce(a.c2)};
}

template <class F>
Fp6Wide<F> multiply_wide(const Fp6<F>& a, const Fp6<F>& b) {
  const auto v0 = multiply_wide(a.c0, b.c0), v1 = multiply_wide(a.c1, b.c1),
             v2 = multiply_wide(a.c2, b.c2);
  return {times_xi(middle_term(a.c1, a.c2, b.c1, b.c2, v1, v2)) + v0,
          middle_term(a.c0, a.c1, b.c0, b.c1, v0, v1) + times_xi(v2),
          middle_term(a.c0, a.c2, b.c0, b.c2, v0, v2) + v1};
}

// a (b0 + b1 v).
template <class F>
Fp6Wide<F> multiply_wide(const Fp6<F>& a, const F& b0, const F& b1) {
  const auto v0 = multiply_wide(a.c0, b0), v1 = multiply_wide(a.c1, b1);
  return {times_xi(multiply_wide(a.c2, b1)) + v0, middle_term(a.c0, a.c1, b0, b1, v0, v1),
          multiply_wide(a.c2, b0) + v1};
}

// Chung and Hasan's SQR2.
template <class F>
Fp6Wide<F> square_wide(const Fp6<F>& a) {
  const F twice_c1 = times<2>(a.c1);
  const auto s0 = square_wide(a.c0), s1 = multiply_wide(a.c0, twice_c1),
             s2 = square_wide(a.c0 - a.c1 + a.c2), s3 = multiply_wide(twice_c1, a.c2),
             s4 = square_wide(a.c2);
  return {s0 + times_xi(s3), s1 + times_xi(s4), s1 + s2 + s3 - s0 - s4};
}

template <class F>
Fp6<F> operator*(const Fp6<F>& a, const Fp6<F>& b) {
  return reduce(multiply_wide(a, b));
}

template <class F>
Fp6<F> inverse(const Fp6<F>& a) {
  const F t0 = reduce(square_wide(a.c0) - times_xi(multiply_wide(a.c1, a.c2))),
          t1 = reduce(times_xi(square_wide(a.c2)) - multiply_wide(a.c0, a.c1)),
          t2 = reduce(square_wide(a.c1) - multiply_wide(a.c0, a.c2));
  const F scale = inverse(reduce(multiply_wide(a.c0, t0) +
                                 times_xi(multiply_wide(a.c2, t1) + multiply_wide(a.c1, t2))));
  return {t0 * scale, t1 * scale, t2 * scale};
}

}  // namespace abebench::pairing
