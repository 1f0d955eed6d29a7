// Residues modulo a prime p in Montgomery form, with R = 2^width. `Words` supplies one back end's
// multi-word additions and products.
//
// A Value is in [0, p), and a Double, which is an unreduced product, in [0, p R). The result of
// add_lazy is in [0, 2p), and may only be used as a factor.
#pragma once

#include "abebench/pairing/field/inverse.h"
#include "abebench/pairing/field/montgomery.h"

namespace abebench::pairing {

template <class Words, auto kModulus>
struct Arithmetic {
  static constexpr size_t N = kModulus.size();
  using Value = Limbs<N>;
  using Double = Wide<Value>;
  using Scanner = Words;

  static constexpr Value kP = kModulus;
  static constexpr Word kInverse = [] {  // -1/p, by Newton's iteration.
    Word inverse = 1;
    for (int i = 0; i < 6; ++i) inverse *= 2 - kP[0] * inverse;
    return -inverse;
  }();

  static constexpr Value power_of_two(size_t exponent) {
    Value power{1};
    while (exponent-- > 0) {
      PortableWords::add(power, Value(power));
      PortableWords::reduce_from_above(power, kP);
    }
    return power;
  }

  [[gnu::always_inline]] static Value add_lazy(const Value& a, const Value& b) {
    Value t = copied(a);
    Words::add(t, b);
    return t;
  }

  [[gnu::always_inline]] static Value add(const Value& a, const Value& b) {
    Value t = add_lazy(a, b);
    Words::reduce_from_above(t, kP);
    return t;
  }

  [[gnu::always_inline]] static Value subtract(const Value& a, const Value& b) {
    Value t = copied(a);
    Words::subtract(t, b);
    Words::reduce_from_below(t, kP);
    return t;
  }

  [[gnu::always_inline]] static Value half(const Value& a) {
    const Word odd = opaque(-(a[0] & 1));
    Value t;
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) t[i] = kP[i] & odd;
    Words::add(t, a);
    return halved(t);
  }

  [[gnu::always_inline]] static Double add(const Double& a, const Double& b) {
    Double t;
    t.low = copied(a.low);
    const bool carry = Words::add(t.low, b.low);
    Value high = copied(a.high);
    Words::add(high, b.high, carry);
    Words::reduce_from_above(high, kP);
    t.high = copied(high);
    return t;
  }

  // For a difference that is known not to be negative.
  [[gnu::always_inline]] static Double subtract_exact(const Double& a, const Double& b) {
    Double t;
    t.low = copied(a.low);
    const bool borrow = Words::subtract(t.low, b.low);
    Value high = copied(a.high);
    Words::subtract(high, b.high, borrow);
    t.high = copied(high);
    return t;
  }

  [[gnu::always_inline]] static Double subtract(const Double& a, const Double& b) {
    Double t = subtract_exact(a, b);
    Words::reduce_from_below(t.high, kP);
    return t;
  }

  [[gnu::noinline]] static Value multiply(const Value& a, const Value& b) {
    return below_p(Products::multiply(a, b, kP, kInverse));
  }

  // a b + c d, with one reduction.
  [[gnu::noinline]] static Value add_products(const Value& a, const Value& b, const Value& c,
                                              const Value& d) {
    return below_p(Products::add_products(a, b, c, d, kP, kInverse));
  }

  // a^(2^count). The values between stay below 2p, since 4p < R, and in registers.
  [[gnu::noinline]] static Value square(const Value& a, size_t count) {
    Value t = copied(a);
    while (count-- > 0) t = Products::multiply(t, t, kP, kInverse);
    return below_p(t);
  }

  [[gnu::noinline]] static Double multiply_wide(const Value& a, const Value& b) {
    return Products::multiply_wide(a, b);
  }

  [[gnu::noinline]] static Value reduce(const Double& a) {
    return add(Products::reduce_low(a.low, kP, kInverse), a.high);
  }

  // Out: 0 for 0.
  [[gnu::noinline]] static Value invert(const Value& a) {
    static constexpr Value kR2 = power_of_two(2 * N * kWordBits);
    return Divider<N>::divide(kR2, a, kP, kInverse);
  }

  // Each of these does two independent operations, which the NEON back end does at once. They build
  // the caller's own struct `Both`, because copying words just stored would stall the processor.
  template <class Both>
  static Both multiply(const Value& a, const Value& b, const Value& c, const Value& d) {
    return {{multiply(a, b)}, {multiply(c, d)}};
  }

  template <class Both>
  static Both multiply_wide(const Value& a, const Value& b, const Value& c, const Value& d) {
    return {multiply_wide(a, b), multiply_wide(c, d)};
  }

  template <class Both>
  static Both reduce(const Double& a, const Double& b) {
    return {{reduce(a)}, {reduce(b)}};
  }

 protected:
  [[gnu::always_inline]] static Value below_p(Value t) {
    Words::reduce_from_above(t, kP);
    return t;
  }

 private:
  using Products = Montgomery<Words, Word, N>;
};

}  // namespace abebench::pairing
