// Tests and choices without branches. They keep secrets out of the timing, and let one formula
// serve a field and ifma/lanes.h alike.
#pragma once

#include <cstring>
#include <type_traits>

#include "abebench/core/secret.h"
#include "abebench/pairing/field/limbs.h"

namespace abebench::pairing {

// A bit for each lane. A single element is the same in every lane.
using Mask = uint8_t;
constexpr Mask kEveryLane = 0xff;

inline Mask where(bool holds) { return -opaque(Word{holds}); }

// Words in which each value has one form: an element of a field, or a struct of them.
template <class T>
concept Canonical = std::is_trivially_copyable_v<T> && sizeof(T) % 16 == 0;

template <class T>
[[gnu::always_inline]] inline Word word_of(const T& x, size_t index) {
  Word word;
  std::memcpy(&word, reinterpret_cast<const std::byte*>(&x) + index * sizeof(Word), sizeof(Word));
  return word;
}

template <Canonical T>
[[gnu::always_inline]] inline T select(Mask where, const T& there, const T& elsewhere) {
  const Word mask = opaque(-Word{where & 1u});
  T chosen;
#pragma GCC unroll 12
  for (size_t i = 0; i < sizeof(T) / sizeof(Word); ++i) {
    const Word word = word_of(elsewhere, i) ^ (mask & (word_of(there, i) ^ word_of(elsewhere, i)));
    std::memcpy(reinterpret_cast<std::byte*>(&chosen) + i * sizeof(Word), &word, sizeof(Word));
  }
  return chosen;
}

template <Canonical T>
[[gnu::always_inline]] inline Mask where_equal(const T& a, const T& b) {
  Word difference = 0;
#pragma GCC unroll 12
  for (size_t i = 0; i < sizeof(T) / sizeof(Word); ++i) difference |= word_of(a, i) ^ word_of(b, i);
  return where(opaque(difference) == 0);
}

template <Canonical T>
[[gnu::always_inline]] inline Mask where_zero(const T& a) {
  return where_equal(a, T{});
}

// Reveals whether the test held in every lane.
inline bool everywhere(Mask where) { return revealed(where == kEveryLane); }

}  // namespace abebench::pairing
