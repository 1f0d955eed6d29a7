// Unsigned integers of a fixed width, in the machine's own words, lowest first.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "abebench/core/bigint.h"

namespace abebench::pairing {

#ifdef __SIZEOF_INT128__
using Word = uint64_t;
using DoubleWord = __uint128_t;
using SignedDoubleWord = __int128_t;
#else
using Word = uint32_t;
using DoubleWord = uint64_t;
using SignedDoubleWord = int64_t;
#endif
constexpr size_t kWordBits = 8 * sizeof(Word);

template <size_t N>
using Limbs = std::array<Word, N>;
using Limbs256 = Limbs<256 / kWordBits>;

// A product that has not been reduced.
template <class Half>
struct Wide {
  Half low, high;
};

// The results of two independent operations.
template <class T>
struct Pair {
  T first, second;
};

template <size_t kBits>
constexpr Limbs<kBits / kWordBits> from_hex(std::string_view digits) {
  Limbs<kBits / kWordBits> value{};
  for (size_t i = 0; i < digits.size(); ++i) {
    const char c = digits[digits.size() - 1 - i];
    value[4 * i / kWordBits] |= Word(c <= '9' ? c - '0' : c - 'a' + 10) << 4 * i % kWordBits;
  }
  return value;
}

// In: width < kWordBits. Bits past the end read as zero.
constexpr Word bits_at(std::span<const Word> value, size_t offset, size_t width) {
  const size_t index = offset / kWordBits, shift = offset % kWordBits;
  Word bits = index < value.size() ? value[index] >> shift : 0;
  if (shift + width > kWordBits && index + 1 < value.size())
    bits |= value[index + 1] << (kWordBits - shift);
  return bits & ((Word{1} << width) - 1);
}

constexpr size_t bit_length(std::span<const Word> value) {
  while (!value.empty() && value.back() == 0) value = value.first(value.size() - 1);
  return value.empty() ? 0 : (value.size() - 1) * kWordBits + std::bit_width(value.back());
}

// Word by word. A plain copy takes vector loads, which stall on words that were just stored.
template <size_t N>
[[gnu::always_inline]] inline Limbs<N> copied(const Limbs<N>& value) {
  Limbs<N> copy;
#pragma GCC unroll 12
  for (size_t i = 0; i < N; ++i) copy[i] = value[i];
  return copy;
}

template <size_t N>
constexpr Limbs<N> halved(Limbs<N> value) {
#pragma GCC unroll 12
  for (size_t i = 0; i + 1 < N; ++i) value[i] = value[i] >> 1 | value[i + 1] << (kWordBits - 1);
  value[N - 1] >>= 1;
  return value;
}

// In two's complement, modulo the width.
template <class Value>
Value to_limbs(const BigInt& number) {
  Value value;
  const BigInt residue = number % (BigInt(1) << value.size() * kWordBits);
  for (size_t i = 0; i < value.size(); ++i) value[i] = residue.word(i * kWordBits, kWordBits);
  return value;
}

inline BigInt to_bigint(std::span<const Word> value) {
  BigInt number;
  for (size_t i = value.size() * kWordBits; i > 0; i -= 16)
    number = (number << 16) + bits_at(value, i - 16, 16);
  return number;
}

}  // namespace abebench::pairing
