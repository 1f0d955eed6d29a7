// Carry chains in plain C++. x86/words.h has the same functions in assembly.
#pragma once

#include <type_traits>

#include "abebench/core/secret.h"
#include "abebench/pairing/field/limbs.h"
#include "abebench/pairing/field/scan.h"

namespace abebench::pairing {

struct PortableWords {
  // t += b and t -= b, modulo the width. They return the carry or the borrow.
  template <size_t N>
  static constexpr bool add(Limbs<N>& t, const Limbs<N>& b, bool carry = false) {
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) {
      const Word partial = t[i] + carry;
      t[i] = partial + b[i];
      carry = (partial < Word{carry}) | (t[i] < partial);
    }
    return carry;
  }

  template <size_t N>
  static constexpr bool subtract(Limbs<N>& t, const Limbs<N>& b, bool borrow = false) {
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) {
      const Word minuend = t[i], partial = minuend - b[i];
      t[i] = partial - borrow;
      borrow = (partial > minuend) | (partial < Word{borrow});
    }
    return borrow;
  }

  // In: t in [0, 2p). Out: in [0, p).
  template <size_t N>
  static constexpr void reduce_from_above(Limbs<N>& t, const Limbs<N>& p) {
    subtract(t, p);
    reduce_from_below(t, p);
  }

  // In: t in [-p, p), in two's complement. Out: in [0, p).
  template <size_t N>
  static constexpr void reduce_from_below(Limbs<N>& t, Limbs<N> p) {
    Word negative = -(t[N - 1] >> (kWordBits - 1));
    if (!std::is_constant_evaluated()) negative = opaque(negative);
#pragma GCC unroll 12
    for (Word& word : p) word &= negative;
    add(t, p);
  }

  using Chunk = int32_t __attribute__((vector_size(16)));
  template <class T>
  static T scan(std::span<const T> table, int32_t index) {
    return scan_by<Chunk>(table, index);
  }

  static Word low_product(Word a, Word b) { return a * b; }

  // t += a b. The sum must fit.
  template <size_t N>
  static void add_row(Limbs<N + 1>& t, const Limbs<N>& a, Word b) {
    Word carry = 0;
#pragma GCC unroll 12
    for (size_t i = 0; i < N; ++i) {
      const DoubleWord sum = DoubleWord{a[i]} * b + t[i] + carry;
      t[i] = sum;
      carry = sum >> kWordBits;
    }
    t[N] += carry;
  }

  // t = a b.
  template <size_t N>
  static void set_row(Limbs<N + 1>& t, const Limbs<N>& a, Word b) {
    t = {};
    add_row(t, a, b);
  }
};

}  // namespace abebench::pairing
