// What the transform and the pointwise kernels ask of a prime field, and the parts that the fields
// with one lane per residue share.
//
// A field F works on F::V, which holds F::kLanes residues. In memory a residue takes one F::Word in
// each of F::kPlanes planes, n words apart. It is "canonical" in the one form that F stores, and
// otherwise "lazy", within a bound that F states.
//
//   load, store, interleave, deinterleave    move residues
//   encode, twiddle<count>                   write a constant factor to a table; read it back
//   forward<reduce>, inverse<reduce>         butterflies on lazy values; see transform.h
//   canonical(x), scale(x, factor)           lazy to canonical
//   add, subtract                            canonical to canonical
//   empty_sum, accumulate, total             a canonical sum of at most kMaxTerms products
//   from_limbs, from_small, to_limbs         convert all n residues; from_small says if they fit
#pragma once

#include "abebench/core/simd.h"
#include "abebench/ring/coeffs.h"
#include "abebench/ring/modulus.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

// The distance between a table's planes. Being fixed, it needs no address arithmetic; the pages
// that a small n leaves unused are never touched. The 16 keeps the planes in different cache sets.
constexpr size_t kTableStride = RingSpec::kMaxDegree + 16;

// When the transform asks a field's butterflies to reduce. The forward transform never does if the
// prime leaves room for all its levels.
enum class Reduction {
  by_itself,  // The field ignores the request.
  deferred,   // Once in six forward levels, and in every other inverse level.
  each_level  // In all but the top level, and but the first of the inverse.
};

// What a field that reduces in each level is told of an inverse butterfly, in place of <reduce>.
// See ifma_field.h.
struct InverseStep {
  bool reduces, is_lowered, lowers;
};

// The table holds each factor w in one plane, and w / q in the field's fixed-point form in another.
template <class D>
struct OneLaneField {
  using Word = hn::TFromD<D>;
  using TableWord = Word;
  using V = hn::Vec<D>;
  struct Twiddle {
    V factor, quotient;
  };
  static constexpr size_t kLanes = kLanesOf<D>, kPlanes = 1, kTablePlanes = 2;

  static HWY_INLINE V load(const Word* from, size_t /*n*/) { return hn::Load(D(), from); }
  static HWY_INLINE void store(V v, Word* to, size_t /*n*/) { hn::Store(v, D(), to); }
  static HWY_INLINE void interleave(V& a, V& b) { ABEBENCH_BACKEND::interleave(a, b); }
  static HWY_INLINE void deinterleave(V& a, V& b) { ABEBENCH_BACKEND::deinterleave(a, b); }

  template <size_t kCount>
  static HWY_INLINE Twiddle twiddle(const Word* from) {
    return {load_repeated<kCount>(D(), from), load_repeated<kCount>(D(), from + kTableStride)};
  }

 protected:
  // Calls `convert` on each coefficient of up to 64 bits. The compiler vectorises these loops.
  template <class Convert>
  static HWY_INLINE void join_limbs(Word* HWY_RESTRICT out, const Coeffs& in, Convert convert) {
    const size_t n = in.n();
    const uint32_t* HWY_RESTRICT limbs = in.plane(0);
    if (in.planes() == 1) {
      for (size_t i = 0; i < n; ++i) out[i] = convert(limbs[i]);
    } else if (in.planes() == 2) {
      for (size_t i = 0; i < n; ++i) out[i] = convert(limbs[i] | uint64_t{limbs[n + i]} << 30);
    } else {
      for (size_t i = 0; i < n; ++i) {
        out[i] =
            convert(limbs[i] | uint64_t{limbs[n + i]} << 30 | uint64_t{limbs[2 * n + i]} << 60);
      }
    }
  }

  // Converts, and in the same pass over memory finds whether no magnitude is above `half`.
  template <class Convert>
  static HWY_INLINE bool convert_small(Word* HWY_RESTRICT out, const int64_t* HWY_RESTRICT in,
                                       size_t n, uint64_t half, Convert convert) {
    uint64_t signs = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < n; ++i) {
      signs |= (half + in[i]) | (half - in[i]);
      out[i] = convert(in[i]);
    }
    return signs >> 63 == 0;
  }

  template <class Convert>
  static HWY_INLINE void split_limbs(Coeffs& out, const Word* HWY_RESTRICT in, Convert convert) {
    for (size_t j = 0, n = out.n(); j < out.planes(); ++j) {
      uint32_t* HWY_RESTRICT plane = out.plane(j);
      for (size_t i = 0; i < n; ++i) plane[i] = (convert(in[i]) >> (j * kLimbBits)) & kLimbMask;
    }
  }
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
