// Montgomery products by operand scanning, with R = 2^width. Koç, Acar and Kaliski (1996) describe
// both methods: CIOS reduces as it multiplies, and SOS multiplies first and reduces afterwards.
//
// `Rows` supplies the inner loops. A lane is a word, or for NEON a word from each of two numbers.
#pragma once

#include "abebench/pairing/field/limbs.h"

namespace abebench::pairing {

template <class Rows, class Lane, size_t N>
struct Montgomery {
  using Value = std::array<Lane, N>;

  // CIOS. In: a + p < R, a b < p R, and inverse = -1/p modulo a word. Out: a b / R in [0, 2p).
  [[gnu::always_inline]] static Value multiply(const Value& a, const Value& b, const Value& p,
                                               Lane inverse) {
    Sum t;
#pragma GCC unroll 6
    for (size_t i = 0; i < N; ++i) {
      i == 0 ? Rows::set_row(t, a, b[i]) : Rows::add_row(t, a, b[i]);
      Rows::add_row(t, p, Rows::low_product(t[0], inverse));
      shift(t);
    }
    return lower(t);
  }

  // The same for a b + c d. In: a + c + p < R, and a b + c d < p R.
  [[gnu::always_inline]] static Value add_products(const Value& a, const Value& b, const Value& c,
                                                   const Value& d, const Value& p, Lane inverse) {
    Sum t;
#pragma GCC unroll 6
    for (size_t i = 0; i < N; ++i) {
      i == 0 ? Rows::set_row(t, a, b[i]) : Rows::add_row(t, a, b[i]);
      Rows::add_row(t, c, d[i]);
      Rows::add_row(t, p, Rows::low_product(t[0], inverse));
      shift(t);
    }
    return lower(t);
  }

  // The full product a b: the first half of SOS, and Algorithm 3 of the NEON paper.
  [[gnu::always_inline]] static Wide<Value> multiply_wide(const Value& a, const Value& b) {
    Value low;
    Sum t;
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) {
      i == 0 ? Rows::set_row(t, a, b[i]) : Rows::add_row(t, a, b[i]);
      low[i] = shift(t);
    }
    return {low, lower(t)};
  }

  // The second half of SOS; the caller adds the product's high half. Out: low / R mod p, in [0, p].
  [[gnu::always_inline]] static Value reduce_low(const Value& low, const Value& p, Lane inverse) {
    Sum t{};
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) t[i] = low[i];
#pragma GCC unroll 6
    for (size_t i = 0; i < N; ++i) {
      Rows::add_row(t, p, Rows::low_product(t[0], inverse));
      shift(t);
    }
    return lower(t);
  }

 private:
  using Sum = std::array<Lane, N + 1>;

  // Returns the lane that is shifted out.
  [[gnu::always_inline]] static Lane shift(Sum& t) {
    const Lane lowest = t[0];
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) t[i] = t[i + 1];
    t[N] = Lane{};
    return lowest;
  }

  [[gnu::always_inline]] static Value lower(const Sum& t) {
    Value value;
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) value[i] = t[i];
    return value;
  }
};

}  // namespace abebench::pairing
