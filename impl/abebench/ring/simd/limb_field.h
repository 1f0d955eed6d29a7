// Wide primes as kLimbs limbs of 30 bits, each limb in 64-bit lanes of its own, with Montgomery's
// products for the radix R = 2^(30 kLimbs).
//
// Canonical: [0, q). Lazy: [0, R), carries propagated. A forward level adds at most 2q, so the five
// spare bits cover all 15 levels without a reduction. The inverse keeps values in [0, 2q).
#pragma once

#include "abebench/ring/simd/field.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

template <size_t kLimbs>
class LimbField {
 public:
  using Word = uint32_t;
  using TableWord = uint64_t;
  struct V {
    V64 limb[kLimbs];
  };
  using Twiddle = V;  // The factor times R.
  static constexpr size_t kLanes = kLanesOf<D64>, kPlanes = kLimbs, kTablePlanes = kLimbs;
  static constexpr int kMaxBits = kLimbBits * kLimbs - 5;
  static constexpr size_t kMaxTerms = 16;
  static constexpr int kRadixLevels = 1;
  static constexpr Reduction kReduction = Reduction::by_itself;

  explicit LimbField(const BigInt& q)
      : prime_(q),
        small_limit_(q.bits() < 64 ? q.word() / 2 : INT64_MAX),
        q_(broadcast(q)),
        two_q_(broadcast(2 * q)),
        one_(broadcast(radix() % q)),
        radix_(broadcast(radix() * radix() % q)),
        minus_q_inverse_(hn::Set(D64(), (radix() - q).inverse_mod(1 << kLimbBits).word())) {}

  static HWY_INLINE V load(const Word* from, size_t n) {
    V v;
    for (size_t j = 0; j < kLimbs; ++j)
      v.limb[j] = hn::PromoteTo(D64(), hn::Load(Half(), from + j * n));
    return v;
  }
  static HWY_INLINE void store(const V& v, Word* to, size_t n) {
    for (size_t j = 0; j < kLimbs; ++j)
      hn::Store(hn::TruncateTo(Half(), v.limb[j]), Half(), to + j * n);
  }
  static HWY_INLINE void interleave(V& a, V& b) {
    for (size_t j = 0; j < kLimbs; ++j) ABEBENCH_BACKEND::interleave(a.limb[j], b.limb[j]);
  }
  static HWY_INLINE void deinterleave(V& a, V& b) {
    for (size_t j = 0; j < kLimbs; ++j) ABEBENCH_BACKEND::deinterleave(a.limb[j], b.limb[j]);
  }

  static void encode(const BigInt& w, const BigInt& q, TableWord* entry) {
    const Limbs limbs((w << kLimbBits * kLimbs) % q);
    for (size_t j = 0; j < kLimbs; ++j) entry[j * kTableStride] = limbs[j];
  }
  template <size_t kCount>
  static HWY_INLINE Twiddle twiddle(const TableWord* from) {
    V v;
    for (size_t j = 0; j < kLimbs; ++j)
      v.limb[j] = load_repeated<kCount>(D64(), from + j * kTableStride);
    return v;
  }

  template <bool>
  HWY_INLINE void forward(V& x, V& y, const Twiddle& w) const {
    const V product = multiply(y, w);
    y = minus(x, product, two_q_);
    x = plus(x, product);
  }

  template <bool>
  HWY_INLINE void inverse(V& x, V& y, const Twiddle& w) const {
    const V difference = minus(x, y, two_q_);
    x = fold(plus(x, y), two_q_);
    y = multiply(difference, w);
  }

  HWY_INLINE V canonical(const V& x) const { return scale(x, one_); }
  HWY_INLINE V scale(const V& x, const Twiddle& w) const { return fold(multiply(x, w), q_); }
  HWY_INLINE V add(const V& a, const V& b) const { return fold(plus(a, b), q_); }
  HWY_INLINE V subtract(const V& a, const V& b) const { return fold(minus(a, b, q_), q_); }

  static HWY_INLINE V empty_sum() { return zero(); }
  HWY_INLINE void accumulate(V& sum, const V& a, const V& b) const {
    sum = plus(sum, multiply(a, b));
  }
  HWY_INLINE V total(const V& sum) const { return scale(sum, radix_); }

  static void from_limbs(Word* out, const Coeffs& in) {
    const size_t given = in.planes() * in.n();
    std::memcpy(out, in.plane(0), given * sizeof(Word));
    std::memset(out + given, 0, (kLimbs * in.n() - given) * sizeof(Word));
  }
  static void to_limbs(Coeffs& out, const Word* in) {
    std::memcpy(out.plane(0), in, out.planes() * out.n() * sizeof(Word));
  }
  bool from_small(Word* HWY_RESTRICT out, const int64_t* HWY_RESTRICT in, size_t n) const {
    const int64_t limit = small_limit_;
    bool fit = true;
    for (size_t i = 0; i < n; ++i) {
      int64_t rest = in[i];
      fit &= (rest <= limit) & (rest >= -limit - 1);
      const uint32_t negative = static_cast<uint32_t>(rest >> 63);
      for (size_t j = 0; j < kLimbs; ++j) {
        rest += prime_[j] & negative;
        out[j * n + i] = rest & kLimbMask;
        rest >>= kLimbBits;
      }
    }
    return fit;
  }

 private:
  using Half = hn::Rebind<uint32_t, D64>;

  static BigInt radix() { return BigInt(1) << kLimbBits * kLimbs; }
  static HWY_INLINE V64 mask() { return hn::Set(D64(), kLimbMask); }

  static HWY_INLINE V zero() {
    V v;
    for (V64& limb : v.limb) limb = hn::Zero(D64());
    return v;
  }

  static V broadcast(const BigInt& value) {
    const Limbs limbs(value);
    V v;
    for (size_t j = 0; j < kLimbs; ++j) v.limb[j] = hn::Set(D64(), limbs[j]);
    return v;
  }

  // Propagates the carries, and returns what overflows R.
  static HWY_INLINE V64 carry(V& v) {
    V64 overflow = hn::Zero(D64());
    for (size_t j = 0; j < kLimbs; ++j) {
      const V64 sum = v.limb[j] + overflow;
      v.limb[j] = sum & mask();
      overflow = hn::ShiftRight<kLimbBits>(sum);
    }
    return overflow;
  }

  // R - v, limb by limb, so that no limb of a difference goes negative.
  static HWY_INLINE V64 complement(const V& v, size_t j) {
    return hn::Set(D64(), kLimbMask + (j == 0)) - v.limb[j];
  }

  static HWY_INLINE V plus(V a, const V& b) {
    for (size_t j = 0; j < kLimbs; ++j) a.limb[j] = a.limb[j] + b.limb[j];
    carry(a);
    return a;
  }

  // a - b + offset. In: b <= offset.
  static HWY_INLINE V minus(V a, const V& b, const V& offset) {
    for (size_t j = 0; j < kLimbs; ++j) a.limb[j] = a.limb[j] + offset.limb[j] + complement(b, j);
    carry(a);
    return a;
  }

  // In: [0, 2m). Out: [0, m).
  static HWY_INLINE V fold(const V& x, const V& m) {
    V less;
    for (size_t j = 0; j < kLimbs; ++j) less.limb[j] = x.limb[j] + complement(m, j);
    const V64 keep = carry(less) - hn::Set(D64(), 1);
    // Highway's own choice is a branch on the portable back end.
    for (size_t j = 0; j < kLimbs; ++j)
      less.limb[j] = (keep & x.limb[j]) | hn::AndNot(keep, less.limb[j]);
    return less;
  }

  // a b / R. In: a < R, b < q. Out: [0, 2q). A column sums at most ten 60-bit products.
  HWY_INLINE V multiply(const V& a, const V& b) const {
    V t = zero();
#pragma GCC unroll 5
    for (size_t i = 0; i < kLimbs; ++i) {
      for (size_t j = 0; j < kLimbs; ++j) t.limb[j] = t.limb[j] + mul_32x32(a.limb[i], b.limb[j]);
      const V64 m = mul_32x32(t.limb[0], minus_q_inverse_) & mask();
      const V64 overflow = hn::ShiftRight<kLimbBits>(t.limb[0] + mul_32x32(m, q_.limb[0]));
      for (size_t j = 1; j < kLimbs; ++j) t.limb[j - 1] = t.limb[j] + mul_32x32(m, q_.limb[j]);
      t.limb[0] = t.limb[0] + overflow;
      t.limb[kLimbs - 1] = hn::Zero(D64());
    }
    carry(t);
    return t;
  }

  Limbs prime_;
  int64_t small_limit_;
  V q_, two_q_, one_, radix_;
  V64 minus_q_inverse_;
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
