// The prime field Fp, and the powers, batch inversion and small multiples that work in any field.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "abebench/core/wipe.h"
#include "abebench/pairing/field/arithmetic.h"
#include "abebench/pairing/field/masks.h"

namespace abebench::pairing {

// x^(2^count).
template <class F>
F square(F x, size_t count) {
  while (count-- > 0) x = square(x);
  return x;
}

// x^exponent, by a sliding window of five bits.
template <class F>
F power(const F& x, std::span<const Word> exponent) {
  constexpr size_t kWidth = 5;
  std::array<F, 1 << (kWidth - 1)> odd_powers = {x};
  const F step = square(x);
  for (size_t i = 1; i < odd_powers.size(); ++i) odd_powers[i] = odd_powers[i - 1] * step;
  F result = F::one();
  size_t done = bit_length(exponent);
  for (size_t left = done; left > 0;) {
    size_t width = bits_at(exponent, left - 1, 1) ? std::min(left, kWidth) : 1;
    while (width > 1 && !bits_at(exponent, left - width, 1)) --width;
    if (const Word digit = bits_at(exponent, left -= width, width))
      result = square(result, std::exchange(done, left) - left) * odd_powers[digit / 2];
  }
  return square(result, done);
}

// Inverts every value in place with a single inversion (Montgomery's trick). Zeros stay zero.
template <class F>
void invert_all(std::span<F> values) {
  if (values.empty()) return;
  const auto nonzero = [&](size_t i) { return select(where_zero(values[i]), F::one(), values[i]); };
  SecretVector<F> products = {nonzero(0)};
  products.reserve(values.size());
  for (size_t i = 1; i < values.size(); ++i) products.push_back(products.back() * nonzero(i));
  F rest = inverse(products.back());
  for (size_t i = values.size() - 1; i > 0; --i) {
    const F shorter = rest * nonzero(i);
    values[i] = select(where_zero(values[i]), values[i], rest * products[i - 1]);
    rest = shorter;
  }
  values[0] = select(where_zero(values[0]), values[0], rest);
}

// k x, by doubling and adding.
template <unsigned k, class F>
F times(const F& x) {
  if constexpr (k == 1) {
    return x;
  } else if constexpr (k == 2) {
    return x + x;
  } else if constexpr (k % 2 == 1) {
    return times<k - 1>(x) + x;
  } else {
    return times<2>(times<k / 2>(x));
  }
}

template <class A>
struct Fp {
  using Base = Fp;
  using Value = typename A::Value;
  using Scanner = typename A::Scanner;
  static constexpr Value kP = A::kP;

  static Fp one() {
    static constexpr Value kR = A::power_of_two(A::N * kWordBits);
    return {kR};
  }

  // Empty unless the integer is below p.
  static std::optional<Fp> from_integer(const Value& integer) {
    static constexpr Value kR2 = A::power_of_two(2 * A::N * kWordBits);
    Value difference = integer;
    if (!revealed(PortableWords::subtract(difference, kP))) return std::nullopt;
    return Fp{A::multiply(integer, kR2)};
  }
  Value integer() const { return A::multiply(value, Value{1}); }

  // x^((p - 3) / 4), for p = 3 mod 4. That is 1 / sqrt(x) if x is a square, and else 1 / sqrt(-x).
  friend Fp inverse_root(const Fp& x) { return power(x, halved(halved(kP))); }

  friend bool operator==(const Fp& a, const Fp& b) { return everywhere(where_equal(a, b)); }
  [[gnu::always_inline]] friend Fp operator+(const Fp& a, const Fp& b) {
    return {A::add(a.value, b.value)};
  }
  [[gnu::always_inline]] friend Fp operator-(const Fp& a, const Fp& b) {
    return {A::subtract(a.value, b.value)};
  }
  [[gnu::always_inline]] friend Fp operator-(const Fp& a) { return Fp{} - a; }
  [[gnu::always_inline]] friend Fp half(const Fp& a) { return {A::half(a.value)}; }
  friend Fp operator*(const Fp& a, const Fp& b) { return {A::multiply(a.value, b.value)}; }
  friend Fp square(const Fp& a) { return a * a; }
  friend Fp square(const Fp& a, size_t count) { return {A::square(a.value, count)}; }
  friend Fp inverse(const Fp& a) { return {A::invert(a.value)}; }

  // a b - c d.
  friend Fp difference_of_products(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
    return {A::add_products(a.value, b.value, (-c).value, d.value)};
  }

  // Two independent results: a b and c d; a^2 and c d; a^2 and c^2.
  friend Pair<Fp> products(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
    return A::template multiply<Pair<Fp>>(a.value, b.value, c.value, d.value);
  }
  friend Pair<Fp> square_and_product(const Fp& a, const Fp& c, const Fp& d) {
    return products(a, a, c, d);
  }
  friend Pair<Fp> squares(const Fp& a, const Fp& c) { return products(a, a, c, c); }

  Value value;
};

}  // namespace abebench::pairing
