// Modular division in constant time, by Bernstein and Yang's divsteps ("Fast constant-time gcd
// computation and modular inversion", 2019), with delta starting at 1/2.
#pragma once

#include <type_traits>

#include "abebench/core/secret.h"
#include "abebench/pairing/portable/words.h"

namespace abebench::pairing {

template <size_t N>
class Divider {
 public:
  // In: a, b < p, and inverse = -1/p modulo a word. Out: a / b mod p, or 0 if b is 0.
  static Limbs<N> divide(const Limbs<N>& a, const Limbs<N>& b, const Limbs<N>& p, Word inverse) {
    // Throughout, d b = f a and e b = g a modulo p.
    const Number modulus = split(p);
    Number f = modulus, g = split(b), d{}, e = split(a);
    // This many steps bring g to 0, by the proof in Wuille's safegcd-bounds.
    const size_t count = (45907 * bit_length(p) + 26313) / 19929;
    Signed twice_delta = 1;
    for (size_t done = 0; done < count; done += kBits) {
      const Matrix m = steps(twice_delta, f[0], g[0]);
      apply<false>(m, f, g, modulus, inverse);
      apply<true>(m, d, e, modulus, inverse);
    }
    // Now f is 1 or -1, and d has grown by at most p/2 a pass, to less than 32 p.
    add_multiple(d, where_negative(f) & -2, Number(d));
    for (Signed times = 16; times > 0; times /= 2)
      add_multiple(d, (where_negative(d) & 2 * times) - times, modulus);
    add_multiple(d, where_negative(d) & 1, modulus);
    return join(d);
  }

 private:
  using Signed = std::make_signed_t<Word>;
  static constexpr int kBits = kWordBits - 2;
  static constexpr Word kMask = (Word{1} << kBits) - 1;
  // Digits in [0, 2^kBits), but for the top one, which has the sign.
  using Number = std::array<Signed, N + 1>;

  struct Matrix {
    Signed u, v, q, r;
  };

  // The matrix that applies the next kBits divsteps to (f, g), times 2^kBits. Only the lowest
  // digits of f and g are needed to find it.
  static Matrix steps(Signed& twice_delta, Word f, Word g) {
    Word u = 1, v = 0, q = 0, r = 1;
    Signed minus_delta = -twice_delta;
#pragma GCC unroll 2
    for (int i = 0; i < kBits; ++i) {
      // An odd g takes f in: less it if delta is positive, and then the old g becomes f.
      const Word positive = opaque(minus_delta >> (kWordBits - 1)), odd = opaque(-(g & 1));
      const Word swapped = positive & odd;
      g += ((f ^ positive) - positive) & odd;
      q += ((u ^ positive) - positive) & odd;
      r += ((v ^ positive) - positive) & odd;
      minus_delta = (minus_delta ^ swapped) - swapped - 2;
      f += g & swapped;
      u = (u + (q & swapped)) << 1;
      v = (v + (r & swapped)) << 1;
      g >>= 1;
    }
    twice_delta = -minus_delta;
    return {Signed(u), Signed(v), Signed(q), Signed(r)};
  }

  static Signed where_negative(const Number& x) { return opaque(x.back() >> (kWordBits - 1)); }

  // (x, y) = m (x, y) / 2^kBits: exactly, or modulo p.
  template <bool kModular>
  static void apply(const Matrix& m, Number& x, Number& y, const Number& p, Word inverse) {
    using Sum = SignedDoubleWord;
    const auto cancelling = [&](Word first, Word second) -> Signed {
      return kModular ? Signed((first * x[0] + second * y[0]) * inverse << 2) >> 2 : 0;
    };
    const Signed x_times = cancelling(m.u, m.v), y_times = cancelling(m.q, m.r);
    Sum next_x = 0, next_y = 0;
#pragma GCC unroll 7
    for (size_t i = 0; i <= N; ++i) {
      next_x += Sum{m.u} * x[i] + Sum{m.v} * y[i] + Sum{x_times} * p[i];
      next_y += Sum{m.q} * x[i] + Sum{m.r} * y[i] + Sum{y_times} * p[i];
      if (i > 0) {
        x[i - 1] = next_x & kMask;
        y[i - 1] = next_y & kMask;
      }
      next_x >>= kBits;
      next_y >>= kBits;
    }
    x[N] = next_x;
    y[N] = next_y;
  }

  static void add_multiple(Number& x, Signed times, const Number& y) {
    SignedDoubleWord sum = 0;
    for (size_t i = 0; i <= N; ++i, sum >>= kBits) {
      sum += x[i] + SignedDoubleWord{times} * y[i];
      x[i] = i < N ? sum & kMask : sum;
    }
  }

  static Number split(const Limbs<N>& value) {
    Number number;
    for (size_t i = 0; i <= N; ++i) number[i] = bits_at(value, i * kBits, kBits);
    return number;
  }

  static Limbs<N> join(const Number& number) {
    Limbs<N> value;
    for (size_t i = 0; i < N; ++i)
      value[i] = Word(number[i]) >> 2 * i | Word(number[i + 1]) << (kBits - 2 * i);
    return value;
  }
};

}  // namespace abebench::pairing
