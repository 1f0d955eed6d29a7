// Fp2 = Fp[u]/(u^2 + 1), with xi = 1 + u. The larger fields are built from these operations alone,
// so they have no code for a back end. Algorithm numbers are those of the NEON paper.
#pragma once

#include "abebench/pairing/field/fp.h"

namespace abebench::pairing {

template <class A>
struct Fp2 {
  using Base = Fp<A>;

  // A product whose reduction is put off.
  struct Wide {
    [[gnu::noinline]] friend Wide operator+(const Wide& a, const Wide& b) {
      return {A::add(a.c0, b.c0), A::add(a.c1, b.c1)};
    }
    [[gnu::noinline]] friend Wide operator-(const Wide& a, const Wide& b) {
      return {A::subtract(a.c0, b.c0), A::subtract(a.c1, b.c1)};
    }
    [[gnu::noinline]] friend Wide times_xi(const Wide& a) {
      return {A::subtract(a.c0, a.c1), A::add(a.c0, a.c1)};
    }
    [[gnu::noinline]] friend Fp2 reduce(const Wide& a) {
      return A::template reduce<Fp2>(a.c0, a.c1);
    }

    typename A::Double c0, c1;
  };

  static Fp2 one() { return {Base::one(), {}}; }

  friend bool operator==(const Fp2& a, const Fp2& b) { return everywhere(where_equal(a, b)); }
  [[gnu::noinline]] friend Fp2 operator+(const Fp2& a, const Fp2& b) {
    return {a.c0 + b.c0, a.c1 + b.c1};
  }
  [[gnu::noinline]] friend Fp2 operator-(const Fp2& a, const Fp2& b) {
    return {a.c0 - b.c0, a.c1 - b.c1};
  }
  [[gnu::noinline]] friend Fp2 operator-(const Fp2& a) { return {-a.c0, -a.c1}; }
  [[gnu::noinline]] friend Fp2 half(const Fp2& a) { return {half(a.c0), half(a.c1)}; }
  [[gnu::noinline]] friend Fp2 conjugate(const Fp2& a) { return {a.c0, -a.c1}; }
  [[gnu::noinline]] friend Fp2 times_xi(const Fp2& a) { return {a.c0 - a.c1, a.c0 + a.c1}; }
  [[gnu::noinline]] friend Fp2 times_conjugate_xi(const Fp2& a) {
    return {a.c0 + a.c1, a.c1 - a.c0};
  }

  // Algorithm 4, up to its reduction. The real part may be negative, so it is taken modulo p R.
  [[gnu::noinline]] friend Wide multiply_wide(const Fp2& a, const Fp2& b) {
    const auto [d0, d1] = A::template multiply_wide<Pair<typename A::Double>>(
        A::add_lazy(a.c0.value, a.c1.value), A::add_lazy(b.c0.value, b.c1.value), a.c0.value,
        b.c0.value);
    const auto d2 = A::multiply_wide(a.c1.value, b.c1.value);
    return {A::subtract(d1, d2), A::subtract_exact(A::subtract_exact(d0, d1), d2)};
  }

  // Karatsuba's middle term a d + b c, given a c and b d as multiply_wide made them. The sums need
  // no reduction, because 4p < R, and the imaginary part is exact throughout.
  [[gnu::noinline]] friend Wide middle_term(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d,
                                            const Wide& ac, const Wide& bd) {
    const Wide all = multiply_wide(add_lazy(a, b), add_lazy(c, d));
    return {A::subtract(A::subtract(all.c0, ac.c0), bd.c0),
            A::subtract_exact(A::subtract_exact(all.c1, ac.c1), bd.c1)};
  }

  // Algorithm 5, without its step 5, which is wrong.
  [[gnu::noinline]] friend Fp2 square(const Fp2& a) {
    return A::template multiply<Fp2>(A::add_lazy(a.c0.value, a.c1.value), (a.c0 - a.c1).value,
                                     A::add_lazy(a.c0.value, a.c0.value), a.c1.value);
  }

  [[gnu::noinline]] friend Wide square_wide(const Fp2& a) {
    return A::template multiply_wide<Wide>(A::add_lazy(a.c0.value, a.c1.value), (a.c0 - a.c1).value,
                                           A::add_lazy(a.c0.value, a.c0.value), a.c1.value);
  }

  friend Fp2 operator*(const Fp2& a, const Fp2& b) { return reduce(multiply_wide(a, b)); }
  friend Fp2 operator*(const Fp2& a, const Base& b) {
    return A::template multiply<Fp2>(a.c0.value, b.value, a.c1.value, b.value);
  }

  friend Fp2 difference_of_products(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d) {
    return reduce(multiply_wide(a, b) - (&c == &d ? square_wide(c) : multiply_wide(c, d)));
  }
  friend Pair<Fp2> products(const Fp2& a, const Fp2& b, const Fp2& c, const Fp2& d) {
    return {a * b, c * d};
  }
  friend Pair<Fp2> square_and_product(const Fp2& a, const Fp2& c, const Fp2& d) {
    return {square(a), c * d};
  }
  friend Pair<Fp2> squares(const Fp2& a, const Fp2& c) { return {square(a), square(c)}; }

  friend Base norm(const Fp2& a) {
    const auto [real, imaginary] = A::template multiply_wide<Pair<typename A::Double>>(
        a.c0.value, a.c0.value, a.c1.value, a.c1.value);
    return {A::reduce(A::add(real, imaginary))};
  }
  friend Fp2 inverse(const Fp2& a) { return conjugate(a) * inverse(norm(a)); }

  Base c0, c1;

 private:
  [[gnu::always_inline]] static Fp2 add_lazy(const Fp2& a, const Fp2& b) {
    return {{A::add_lazy(a.c0.value, b.c0.value)}, {A::add_lazy(a.c1.value, b.c1.value)}};
  }
};

}  // namespace abebench::pairing
