// The complex numbers in double precision, with the part of field.h's interface that the transform
// uses. All back ends round alike, unless kFused allows fused multiply-adds.
#pragma once

#include <complex>

#include "abebench/ring/simd/field.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

template <class D, bool kFused = false>
struct ComplexField {
  using Word = double;
  using TableWord = double;
  struct V {
    hn::Vec<D> re, im;
  };
  using Twiddle = V;
  static constexpr size_t kLanes = kLanesOf<D>, kPlanes = 2, kTablePlanes = 2;
  static constexpr Reduction kReduction = Reduction::by_itself;

  static HWY_INLINE V load(const double* from, size_t n) {
    return {hn::Load(D(), from), hn::Load(D(), from + n)};
  }
  static HWY_INLINE void store(const V& v, double* to, size_t n) {
    hn::Store(v.re, D(), to);
    hn::Store(v.im, D(), to + n);
  }
  static HWY_INLINE void interleave(V& a, V& b) {
    ABEBENCH_BACKEND::interleave(a.re, b.re);
    ABEBENCH_BACKEND::interleave(a.im, b.im);
  }
  static HWY_INLINE void deinterleave(V& a, V& b) {
    ABEBENCH_BACKEND::deinterleave(a.re, b.re);
    ABEBENCH_BACKEND::deinterleave(a.im, b.im);
  }

  static void encode(const std::complex<double>& w, double* entry) {
    entry[0] = w.real();
    entry[kTableStride] = w.imag();
  }
  template <size_t kCount>
  static HWY_INLINE Twiddle twiddle(const double* from) {
    return {load_repeated<kCount>(D(), from), load_repeated<kCount>(D(), from + kTableStride)};
  }

  template <bool>
  static HWY_INLINE void forward(V& x, V& y, const Twiddle& w) {
    const V product = scale(y, w);
    y = subtract(x, product);
    x = add(x, product);
  }

  template <bool>
  static HWY_INLINE void inverse(V& x, V& y, const Twiddle& w) {
    const V difference = subtract(x, y);
    x = add(x, y);
    y = scale(difference, w);
  }

  static HWY_INLINE V canonical(const V& x) { return x; }
  static HWY_INLINE V scale(const V& x, const V& w) {
    if constexpr (kFused) {
      return {hn::NegMulAdd(x.im, w.im, x.re * w.re), hn::MulAdd(x.im, w.re, x.re * w.im)};
    }
    return {x.re * w.re - x.im * w.im, x.re * w.im + x.im * w.re};
  }
  static HWY_INLINE V add(const V& a, const V& b) { return {a.re + b.re, a.im + b.im}; }
  static HWY_INLINE V subtract(const V& a, const V& b) { return {a.re - b.re, a.im - b.im}; }
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
