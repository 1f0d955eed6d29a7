// Highway for the one back end that this translation unit is compiled for, and the few operations
// that Highway 1.0.3 lacks. Only files in a simd/ folder include this.
//
// The instruction set is switched on by HWY_BEFORE_NAMESPACE and not by compiler flags. Otherwise
// a standard-library template instantiated here could be linked into code that runs on any CPU.
#pragma once

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "abebench/core/rounding.h"
#include "abebench/core/wide.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
constexpr size_t kLanesOf = hn::MaxLanes(D());

using D64 = hn::ScalableTag<uint64_t>;
using V64 = hn::Vec<D64>;

// to_double on every lane.
template <class V>
HWY_INLINE auto to_doubles(V x) {
  const hn::DFromV<V> di;
  const hn::Rebind<double, decltype(di)> d;
  return hn::BitCast(d, x + hn::Set(di, kRoundingShiftBits)) - hn::Set(d, kRoundingShift);
}

// The 64-bit products of the lanes' low 32 bits.
HWY_INLINE V64 mul_32x32(V64 a, V64 b) {
#if HWY_TARGET == HWY_SCALAR
  return V64(uint64_t{static_cast<uint32_t>(a.raw)} * static_cast<uint32_t>(b.raw));
#else
  const hn::Repartition<uint32_t, D64> d32;
  return hn::MulEven(hn::BitCast(d32, a), hn::BitCast(d32, b));
#endif
}

// The low half of each lane's product.
template <class V>
HWY_INLINE V mul_low(V a, V b) {
#if HWY_TARGET == HWY_SCALAR
  return V(a.raw * b.raw);
#else
  if constexpr (sizeof(hn::TFromV<V>) == 4) {
    return a * b;
  } else {
#if HWY_TARGET == HWY_AVX3
    return V{_mm512_mullo_epi64(a.raw, b.raw)};
#else
    const V cross = mul_32x32(hn::ShiftRight<32>(a), b) + mul_32x32(a, hn::ShiftRight<32>(b));
    return mul_32x32(a, b) + hn::ShiftLeft<32>(cross);
#endif
  }
#endif
}

// The high half of each lane's product.
HWY_INLINE V64 mul_high(V64 a, V64 b) {
#if HWY_TARGET == HWY_SCALAR && defined(__SIZEOF_INT128__)
  return V64(high_product(a.raw, b.raw));
#else
  const V64 a1 = hn::ShiftRight<32>(a), b1 = hn::ShiftRight<32>(b);
  const V64 middle = mul_32x32(a1, b) + hn::ShiftRight<32>(mul_32x32(a, b));
  const V64 carry = mul_32x32(a, b1) + (middle & hn::Set(D64(), 0xffffffff));
  return mul_32x32(a1, b1) + hn::ShiftRight<32>(middle) + hn::ShiftRight<32>(carry);
#endif
}

// A sum of full products of D's lanes, twice as wide as a lane.
// It starts from zero(): on NEON, {} leaves a vector uninitialised.
template <class D, size_t kLaneSize = sizeof(hn::TFromD<D>)>
struct WideSum {
  static HWY_INLINE WideSum zero() { return {hn::Zero(D64()), hn::Zero(D64())}; }
  HWY_INLINE void add_product(V64 a, V64 b) {
    const V64 term = mul_low(a, b);
    low_half = low_half + term;
    high_half = high_half + mul_high(a, b) - hn::VecFromMask(D64(), low_half < term);
  }
  HWY_INLINE V64 low() const { return low_half; }
  HWY_INLINE V64 high() const { return high_half; }

  V64 low_half, high_half;
};

template <class D>
struct WideSum<D, 4> {
  using V = hn::Vec<D>;
#if HWY_TARGET == HWY_SCALAR
  static HWY_INLINE WideSum zero() { return {0}; }
  HWY_INLINE void add_product(V a, V b) { sum += uint64_t{a.raw} * b.raw; }
  HWY_INLINE V low() const { return V(static_cast<uint32_t>(sum)); }
  HWY_INLINE V high() const { return V(static_cast<uint32_t>(sum >> 32)); }

  uint64_t sum;
#else
  using Pairs = hn::Repartition<uint64_t, D>;

  static HWY_INLINE WideSum zero() { return {hn::Zero(Pairs()), hn::Zero(Pairs())}; }
  static HWY_INLINE V odd_lanes(V v) {
    return hn::BitCast(D(), hn::ShiftRight<32>(hn::BitCast(Pairs(), v)));
  }
  HWY_INLINE void add_product(V a, V b) {
    even = even + hn::MulEven(a, b);
    odd = odd + hn::MulEven(odd_lanes(a), odd_lanes(b));
  }
  HWY_INLINE V low() const {
    return hn::OddEven(hn::BitCast(D(), hn::ShiftLeft<32>(odd)), hn::BitCast(D(), even));
  }
  HWY_INLINE V high() const {
#if HWY_TARGET == HWY_AVX3
    if constexpr (sizeof(V) == 64) {  // One masked shuffle, where the line below takes two steps.
      return V{_mm512_mask_shuffle_epi32(odd.raw, 0x5555, even.raw, _MM_PERM_DDBB)};
    }
#endif
    return hn::OddEven(hn::BitCast(D(), odd), odd_lanes(hn::BitCast(D(), even)));
  }

  hn::Vec<Pairs> even, odd;
#endif
};

template <class V>
  requires(sizeof(hn::TFromV<V>) == 4)
HWY_INLINE V mul_high(V a, V b) {
  auto product = WideSum<hn::DFromV<V>>::zero();
  product.add_product(a, b);
  return product.high();
}

// The perfect shuffle of a and b, taken as one sequence: a0 b0 a1 b1 ...
template <class V>
HWY_INLINE void interleave([[maybe_unused]] V& a, [[maybe_unused]] V& b) {
#if HWY_TARGET != HWY_SCALAR
  const hn::DFromV<V> d;
  if constexpr (sizeof(V) == 64) {
#if HWY_TARGET == HWY_AVX3
    const hn::Repartition<uint32_t, decltype(d)> d32;
    const auto x = hn::BitCast(d32, a), y = hn::BitCast(d32, b);
    const __m512i first =
        sizeof(hn::TFromV<V>) == 4
            ? _mm512_set_epi32(23, 7, 22, 6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0)
            : _mm512_set_epi32(23, 22, 7, 6, 21, 20, 5, 4, 19, 18, 3, 2, 17, 16, 1, 0);
    const __m512i second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
    a = hn::BitCast(d, hn::Vec512<uint32_t>{_mm512_permutex2var_epi32(x.raw, first, y.raw)});
    b = hn::BitCast(d, hn::Vec512<uint32_t>{_mm512_permutex2var_epi32(x.raw, second, y.raw)});
#endif
  } else {
    const V lower = hn::InterleaveLower(d, a, b), upper = hn::InterleaveUpper(d, a, b);
    a = sizeof(V) == 16 ? lower : hn::ConcatLowerLower(d, upper, lower);
    b = sizeof(V) == 16 ? upper : hn::ConcatUpperUpper(d, upper, lower);
  }
#endif
}

// The inverse of interleave.
template <class V>
HWY_INLINE void deinterleave([[maybe_unused]] V& a, [[maybe_unused]] V& b) {
#if HWY_TARGET != HWY_SCALAR
  const hn::DFromV<V> d;
  const V even = hn::ConcatEven(d, b, a);
  b = hn::ConcatOdd(d, b, a);
  a = even;
#endif
}

// The kCount values at `from`, repeated to fill a vector.
template <size_t kCount, class D>
HWY_INLINE hn::Vec<D> load_repeated(D d, const hn::TFromD<D>* from) {
  if constexpr (kCount == 1) {
    return hn::Set(d, *from);
  } else if constexpr (kCount == kLanesOf<D>) {
    return hn::LoadU(d, from);
  } else if constexpr (kCount * sizeof(*from) == 8) {
    uint64_t pair;
    hwy::CopyBytes<8>(from, &pair);
    return hn::BitCast(d, hn::Set(hn::Repartition<uint64_t, D>(), pair));
  } else if constexpr (kCount * sizeof(*from) == 16) {
    return hn::LoadDup128(d, from);
  } else {
#if HWY_TARGET == HWY_AVX3  // One load, where Combine adds a shuffle.
    const __m256i half = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
    return hn::BitCast(d, hn::Vec512<uint64_t>{_mm512_maskz_broadcast_i64x4(0xff, half)});
#endif
  }
}

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
