// Eight lanes of 64 bits, with the 52-bit products of AVX-512 IFMA.
//
// Only the code between ABEBENCH_BEGIN_LANES and ABEBENCH_END_LANES is compiled for those
// instructions, so the templates that call it may be shared with other code. Compilers do not
// extend that to lambdas and friends, which therefore handle no Vector.
//
// With ABEBENCH_PLAIN_LANES, the same code is plain C++ in a namespace of its own. The tests run
// that on any CPU, and under Valgrind.
#pragma once

#include "abebench/pairing/field/masks.h"

// clang-format off
#if defined(ABEBENCH_PLAIN_LANES)
#define ABEBENCH_BEGIN_LANES namespace abebench::pairing::plain_lanes {
#define ABEBENCH_END_LANES }
#define ABEBENCH_INLINE inline
#define ABEBENCH_EACH(i, first, end) for (size_t i = first; i < end; ++i)
#else
#include <immintrin.h>
#if defined(__clang__)
#define ABEBENCH_BEGIN_LANES namespace abebench::pairing::ifma { \
  _Pragma("clang attribute push(__attribute__((target(\"avx512f,avx512ifma\"))), apply_to = function)")
#define ABEBENCH_END_LANES _Pragma("clang attribute pop") }
#else
#define ABEBENCH_BEGIN_LANES namespace abebench::pairing::ifma { \
  _Pragma("GCC push_options") _Pragma("GCC target(\"avx512f,avx512ifma\")")
#define ABEBENCH_END_LANES _Pragma("GCC pop_options") }
#endif
#define ABEBENCH_INLINE [[gnu::always_inline]] inline
#define ABEBENCH_EACH(i, first, end) _Pragma("GCC unroll 16") for (size_t i = first; i < end; ++i)
#endif
// clang-format on

ABEBENCH_BEGIN_LANES

constexpr size_t kLanes = 8, kLaneBits = 52;
constexpr int64_t kLaneMask = (int64_t{1} << kLaneBits) - 1;

// A struct that holds one must ask for its alignment, or other code would assume less.
using Vector = int64_t __attribute__((vector_size(64)));
using Row = std::array<uint64_t, kLanes>;

ABEBENCH_INLINE Vector spread(int64_t word) { return Vector{} + word; }

ABEBENCH_INLINE Vector load(const Row& row) {
  Vector v;
  std::memcpy(&v, &row, sizeof(v));
  return v;
}

template <Row kRow>
ABEBENCH_INLINE Vector constant() {
  constexpr auto k = std::bit_cast<std::array<int64_t, kLanes>>(kRow);
  return Vector{k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]};
}

// add_low and add_high add one half of the product of the lowest 52 bits of a and of b. held()
// keeps a value's load whole, where a compiler might let a secret mask skip it.
#if defined(ABEBENCH_PLAIN_LANES)

[[gnu::noinline]] inline Vector add_low(const Vector& sum, const Vector& a, const Vector& b) {
  Vector out;
#pragma GCC unroll 8
  for (size_t i = 0; i < kLanes; ++i) out[i] = sum[i] + (Word(a[i]) * b[i] & kLaneMask);
  return out;
}
[[gnu::noinline]] inline Vector add_high(const Vector& sum, const Vector& a, const Vector& b) {
  Vector out;
#pragma GCC unroll 8
  for (size_t i = 0; i < kLanes; ++i)
    out[i] = sum[i] + Word(DoubleWord(Word(a[i]) << 12) * Word(b[i] & kLaneMask) >> 64);
  return out;
}
inline Vector held(Vector v) { return v; }

[[gnu::noinline]] inline Vector blend(Mask where, Vector there, Vector elsewhere) {
  for (size_t i = 0; i < kLanes; ++i)
    elsewhere[i] ^= (there[i] ^ elsewhere[i]) & opaque(-int64_t{where >> i & 1});
  return elsewhere;
}

[[gnu::noinline]] inline Mask where_same(Vector a, Vector b) {
  Mask found = 0;
  for (size_t i = 0; i < kLanes; ++i) found |= opaque(a[i] == b[i]) << i;
  return found;
}

#else

ABEBENCH_INLINE Vector add_low(Vector sum, Vector a, Vector b) {
  return Vector(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
ABEBENCH_INLINE Vector add_high(Vector sum, Vector a, Vector b) {
  return Vector(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
}
ABEBENCH_INLINE Vector held(Vector v) {
  asm("" : "+v"(v));
  return v;
}
ABEBENCH_INLINE Vector blend(Mask where, Vector there, Vector elsewhere) {
  return Vector(_mm512_mask_blend_epi64(where, __m512i(held(elsewhere)), __m512i(held(there))));
}
ABEBENCH_INLINE Mask where_same(Vector a, Vector b) {
  return _mm512_cmpeq_epi64_mask(__m512i(a), __m512i(b));
}

#endif

ABEBENCH_INLINE Vector as_vector(const Vector& v) { return v; }
ABEBENCH_INLINE Vector as_vector(const int64_t& word) { return spread(word); }

// Each lane takes its own table[index], from a pass over the whole table. A T consists of Vectors.
// An entry has as many Parts: Vectors too, or words that stand for every lane.
template <class T, class Part, class Entry>
[[gnu::noinline]] T scan_lanes(std::span<const Entry> table, const Row& index) {
  constexpr size_t kParts = sizeof(T) / sizeof(Vector);
  constexpr size_t kAtOnce = kParts <= 16 ? kParts : kParts / 2;
  static_assert(sizeof(Entry) == kParts * sizeof(Part) && kParts % kAtOnce == 0);
  T found;
  for (size_t first = 0; first < kParts; first += kAtOnce) {
    Vector some[kAtOnce], wanted = load(index);
    ABEBENCH_EACH(j, 0, kAtOnce) some[j] = Vector{};
    for (const Entry& entry : table) {
      const Part* parts = reinterpret_cast<const Part*>(&entry) + first;
      const Mask here = where_same(wanted, Vector{});
      ABEBENCH_EACH(j, 0, kAtOnce) some[j] = blend(here, as_vector(parts[j]), some[j]);
      wanted -= 1;
    }
    ABEBENCH_EACH(j, 0, kAtOnce) reinterpret_cast<Vector*>(&found)[first + j] = some[j];
  }
  return found;
}

ABEBENCH_END_LANES
