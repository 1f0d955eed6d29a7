// Squaring in the subgroup of Fp12 whose order is p^4 - p^2 + 1, which contains GT.
//
// With s = w^3, an element is A + B w + C w^2 over Fp4 = Fp2[s]/(s^2 - xi). Granger and Scott
// (2010) square it by squaring A, B and C. Karabina (2013) leaves A out, and recovers it
// afterwards.
#pragma once

#include "abebench/pairing/field/fp12.h"

namespace abebench::pairing {

// (x + y s)^2.
template <class F>
Pair<F> square_fp4(const F& x, const F& y) {
  const auto xx = square_wide(x), yy = square_wide(y);
  return {reduce(xx + times_xi(yy)), reduce(square_wide(x + y) - xx - yy)};
}

// 3a - 2b and 3a + 2b.
template <class F>
F thrice_less_twice(const F& a, const F& b) {
  return times<2>(a - b) + a;
}
template <class F>
F thrice_plus_twice(const F& a, const F& b) {
  return times<2>(a + b) + a;
}

// Karabina's compressed form of an element: only B = g2 + g3 s and C = g4 + g5 s.
template <class F>
struct Compressed {
  static Compressed of(const Fp12<F>& a) { return {a.c1.c0, a.c0.c2, a.c0.c1, a.c1.c2}; }

  [[gnu::noinline]] friend Compressed square(const Compressed& a) {
    const auto [b0, b1] = square_fp4(a.g2, a.g3);
    const auto [c0, c1] = square_fp4(a.g4, a.g5);
    return {thrice_plus_twice(times_xi(c1), a.g2), thrice_less_twice(c0, a.g3),
            thrice_less_twice(b0, a.g4), thrice_plus_twice(b1, a.g5)};
  }

  // A = g0 + g1 s, with g1 = numerator() / denominator(). Only 1 gives 0/0, and its g1 is 0.
  // These reveal whether g2 is 0, which in practice it is for 1 alone.
  F denominator() const { return g2 == F{} ? g3 : times<4>(g2); }
  F numerator() const {
    if (g2 == F{}) return times<2>(g4 * g5);
    return times_xi(square(g5)) + thrice_less_twice(square(g4), g3);
  }

  Fp12<F> expand(const F& inverse_denominator) const {
    const F g1 = numerator() * inverse_denominator;
    const F g0 = times_xi(times<2>(square(g1)) + g2 * g5 - times<3>(g3 * g4)) + F::one();
    return {{g0, g4, g3}, {g2, g1, g5}};
  }

  F g2, g3, g4, g5;
};

template <class F>
[[gnu::noinline]] Fp12<F> cyclotomic_square(const Fp12<F>& a) {
  const auto [a0, a1] = square_fp4(a.c0.c0, a.c1.c1);
  const auto [b0, b1] = square_fp4(a.c1.c0, a.c0.c2);
  const auto [c0, c1] = square_fp4(a.c0.c1, a.c1.c2);
  return {{thrice_less_twice(a0, a.c0.c0), thrice_less_twice(b0, a.c0.c1),
           thrice_less_twice(c0, a.c0.c2)},
          {thrice_plus_twice(times_xi(c1), a.c1.c0), thrice_plus_twice(a1, a.c1.c1),
           thrice_plus_twice(b1, a.c1.c2)}};
}

// The lowest set bit above which all set bits are at most three places apart.
constexpr int dense_from(uint64_t exponent) {
  int bit = std::bit_width(exponent) - 1;
  for (int below = bit - 1; below > 0 && bit - below <= 3; --below) {
    if (exponent >> below & 1) bit = below;
  }
  return bit;
}

// a^kExponent, for an exponent above 1 with few bits set. It squares in compressed form, and then
// expands the powers at the set bits with one shared inversion. Where those bits are dense, whole
// squares cost less than expanding does.
template <uint64_t kExponent, class F>
Fp12<F> cyclotomic_power(const Fp12<F>& a) {
  constexpr int kDense = dense_from(kExponent);
  constexpr uint64_t kSparse = kExponent >> 1 & ((uint64_t{1} << kDense) - 1);
  constexpr size_t kCount = std::popcount(kSparse);
  std::array<Compressed<F>, kCount> powers;
  std::array<F, kCount> denominators;
  Compressed<F> power = Compressed<F>::of(a);
  for (uint64_t rest = kSparse, i = 0; rest != 0; rest >>= 1) {
    power = square(power);
    if (rest & 1) powers[i++] = power;
  }
  for (size_t i = 0; i < kCount; ++i) denominators[i] = powers[i].denominator();
  invert_all<F>(denominators);
  Fp12<F> whole = powers[0].expand(denominators[0]), product = whole;
  for (size_t i = 1; i < kCount; ++i)
    product = product * (whole = powers[i].expand(denominators[i]));
  for (uint64_t rest = kExponent >> kDense >> 1; rest != 0; rest >>= 1) {
    whole = cyclotomic_square(whole);
    if (rest & 1) product = product * whole;
  }
  return kExponent & 1 ? product * a : product;
}

}  // namespace abebench::pairing
