// Modular division by Bernstein and Yang's divsteps ("Fast constant-time gcd computation and
// modular inversion", 2019). This version takes a run of zero bits in one step and stops once it is
// done, so the time varies.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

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
    for (Signed delta = 1; g != Number{};) {
      const Matrix m = steps(delta, f[0], g[0]);
      apply<false>(m, f, g, modulus, inverse);
      apply<true>(m, d, e, modulus, inverse);
    }
    // Now f is 1 or -1, and d has grown by at most p/2 a pass.
    if (f.back() < 0) add_multiple(d, -2, Number(d));
    while (d.back() >= 0) add_multiple(d, -1, modulus);
    while (d.back() < 0) add_multiple(d, 1, modulus);
    return join(d);
  }

 private:
  using Signed = std::make_signed_t<Word>;
  static constexpr int kBits = kWordBits - 2;
  static constexpr Word kMask = (Word{1} << kBits) - 1;
  // Digits in [0, 2^kBits), but for the top one, which has the sign.
  using Number = std::array<Signed, N + 1>;

  struct Matrix {
    Signed u = 1, v = 0, q = 0, r = 1;
  };

  // The matrix that applies the next kBits divsteps to (f, g), times 2^kBits. Only the lowest
  // digits of f and g are needed to find it.
  static Matrix steps(Signed& delta, Word f, Word g) {
    Matrix m;
    for (int left = kBits;;) {
      const int zeros = std::countr_zero(g | Word{1} << left);
      g >>= zeros;
      m.u <<= zeros;
      m.v <<= zeros;
      delta += zeros;
      if ((left -= zeros) == 0) return m;
      if (delta > 0) {
        delta = -delta;
        g = -std::exchange(f, g);
        m = {m.q, m.r, -m.u, -m.v};
      }
      // Until the next swap, steps only cancel bits of g. Modulo 64, -1/f is f (f^2 - 2).
      const int bits = std::min<Signed>({1 - delta, left, 6});
      const Signed times = g * f * (f * f - 2) & ((1 << bits) - 1);
      g += times * f;
      m.q += times * m.u;
      m.r += times * m.v;
    }
  }

  // (x, y) = m (x, y) / 2^kBits: exactly, or modulo p.
  template <bool kModular>
  static void apply(const Matrix& m, Number& x, Number& y, const Number& p, Word inverse) {
    using Sum = SignedDoubleWord;
    const auto cancelling = [&](Word first, Word second) -> Signed {
      return kModular ? Signed((first * x[0] + second * y[0]) * inverse << 2) >> 2 : 0;
    };
    const Signed x_times = cancelling(m.u, m.v), y_times = cancelling(m.q, m.r);
    Sum next_x = 0, next_y = 0;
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

  static void add_multiple(Number& x, int times, const Number& y) {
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
