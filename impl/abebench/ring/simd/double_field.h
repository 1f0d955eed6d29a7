// Primes of up to 50 bits as whole numbers in double-precision lanes. A fused multiply-add recovers
// the rounding error of a product, so every step is exact. Needs a back end that really fuses.
//
// Canonical: |x| < q/2. Lazy: |x| < 2^52, which is at least 4q. With |w| < q/2, multiply(x, w) has
// a magnitude of at most q (1/2 + |x| / 2^55). So for any q, forward butterflies keep a value lazy
// for five levels after one that reduces, or for six from canonical inputs (3.97q and 3.84q), and
// inverse butterflies for one level (2.5q).
#pragma once

#include "abebench/core/rounding.h"
#include "abebench/ring/simd/field.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

class DoubleField : public OneLaneField<hn::ScalableTag<double>> {
  using D = hn::ScalableTag<double>;

 public:
  static constexpr int kMaxBits = 50;
  static constexpr size_t kMaxTerms = 7;  // Each term is at most 9q/16, so a sum stays lazy.
  static constexpr int kRadixLevels = 3;
  static constexpr Reduction kReduction = Reduction::deferred;

  explicit DoubleField(const BigInt& q)
      : prime_(q.word()), q_(hn::Set(D(), q.to_double())), q_inverse_(hn::Set(D(), 1.0) / q_) {}

  static int levels_without_reduction(const BigInt& q) {
    const double modulus = q.to_double();
    int levels = -1;
    for (double bound = modulus / 2; bound < 0x1p52 && levels < 15; ++levels) {
      bound += modulus * (0.5 + bound * 0x1p-55);
    }
    return levels;
  }

  static void encode(const BigInt& w, const BigInt& q, double* entry) {
    const double modulus = q.to_double(), factor = w.to_double();
    entry[0] = 2 * factor > modulus ? factor - modulus : factor;
    entry[kTableStride] = entry[0] / modulus;
  }

  template <bool kReduce>
  HWY_INLINE void forward(V& x, V& y, const Twiddle& w) const {
    const V base = kReduce ? canonical(x) : x, product = multiply(y, w);
    x = base + product;
    y = base - product;
  }

  template <bool kReduce>
  HWY_INLINE void inverse(V& x, V& y, const Twiddle& w) const {
    const V sum = x + y;
    y = multiply(x - y, w);
    x = kReduce ? canonical(sum) : sum;
  }

  // Subtracts the nearest multiple of q. As q is odd, x / q is at least 1/(2q) from a half-integer,
  // and its estimate errs by less, so it always rounds the right way.
  HWY_INLINE V canonical(V x) const { return hn::NegMulAdd(round_product(x, q_inverse_), q_, x); }
  HWY_INLINE V scale(V x, const Twiddle& w) const { return canonical(multiply(x, w)); }
  HWY_INLINE V add(V a, V b) const { return canonical(a + b); }
  HWY_INLINE V subtract(V a, V b) const { return canonical(a - b); }

  static HWY_INLINE V empty_sum() { return hn::Zero(D()); }
  HWY_INLINE void accumulate(V& sum, V a, V b) const {
    sum = sum + remainder(a, b, round_product(a * b, q_inverse_));
  }
  HWY_INLINE V total(const V& sum) const { return canonical(sum); }

  void from_limbs(double* out, const Coeffs& in) const { join_limbs(out, in, Centre{prime_}); }
  void to_limbs(Coeffs& out, const double* in) const { split_limbs(out, in, Lift{prime_}); }
  bool from_small(double* out, const int64_t* in, size_t n) const {
    return convert_small(out, in, n, prime_ / 2, [](int64_t x) { return to_double(x); });
  }

 private:
  struct Centre {
    HWY_INLINE double operator()(int64_t x) const { return to_double(x - (q & (q - 2 * x) >> 63)); }
    int64_t q;
  };

  struct Lift {
    HWY_INLINE uint64_t operator()(double value) const {
      const int64_t x = to_nearest(value);
      return x + (q & x >> 63);
    }
    int64_t q;
  };

  static HWY_INLINE V round_product(V a, V b) {
    const V shift = hn::Set(D(), kRoundingShift);
    return hn::MulAdd(a, b, shift) - shift;
  }

  // a b - quotient q.
  HWY_INLINE V remainder(V a, V b, V quotient) const {
    const V rounded = a * b;
    return hn::NegMulAdd(quotient, q_, rounded) + hn::MulSub(a, b, rounded);
  }

  HWY_INLINE V multiply(V x, const Twiddle& w) const {
    return remainder(x, w.factor, round_product(x, w.quotient));
  }

  int64_t prime_;
  V q_, q_inverse_;
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
