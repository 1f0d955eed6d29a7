// Primes of up to 50 bits with AVX-512 IFMA, whose products read only the low 52 bits of a lane.
// A lazy value is those bits, and the 12 above them are garbage that nothing has to clear.
//
// Canonical: [0, q). Lazy: [0, 2^52) in the forward transform, where a level adds at most 2q, and
// [0, 2q) in the inverse. Products are Shoup's, as in word_field.h.
#pragma once

#include "abebench/ring/simd/word_field.h"

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

class IfmaField : public WordField<D64> {
 public:
  struct Sum {
    V low, high;
  };
  static constexpr int kBits = 52, kMaxBits = kBits - 2;
  static constexpr size_t kMaxTerms = 15;  // The high half of each is below 2^48.
  static constexpr int kRadixLevels = 3;
  static constexpr Reduction kReduction = Reduction::each_level;

  explicit IfmaField(const BigInt& q)
      : WordField(q),
        minus_q_(hn::Zero(D64()) - q_),
        near_top_(hn::Set(D64(), kTopBit / q.word() * q.word())),
        one_quotient_(hn::Set(D64(), quotient(1, q))),
        wrap_{hn::Set(D64(), 2 * kTopBit % q.word()),
              hn::Set(D64(), quotient(2 * kTopBit % q.word(), q))} {}

  static int levels_without_reduction(const BigInt& q) { return (2 * kTopBit / q.word() - 1) / 2; }

  static void encode(const BigInt& w, const BigInt& q, Word* entry) {
    entry[0] = (w + q).word();
    entry[kTableStride] = quotient(w, q);
  }

  // Reducing leaves x below 2^51, if it was below 2^51 + 2q.
  template <bool kReduce>
  HWY_INLINE void forward(V& x, V& y, const Twiddle& w) const {
    if (kReduce) x = V{_mm512_mask_sub_epi64(x.raw, has_top_bit(x), x.raw, near_top_.raw)};
    const V twice = x + two_q_ + x;
    x = add_product(x, y, w);
    y = twice - x;
  }

  // As 2q is below 2^51, that bit is the sign of x + y - 2q. If y comes lowered by 2q, that sum and
  // a positive difference take one instruction each. So a level lowers both of its results if they
  // are to be the next one's y.
  HWY_INLINE void inverse(V& x, V& y, const Twiddle& w, InverseStep step) const {
    const V low_y = step.is_lowered ? y : y - two_q_, difference = x - low_y;
    const V sum = x + (step.reduces ? low_y : y);
    x = !step.reduces ? sum
        : step.lowers ? V{_mm512_mask_sub_epi64(sum.raw, lacks_top_bit(sum), sum.raw, two_q_.raw)}
                      : V{_mm512_mask_add_epi64(sum.raw, has_top_bit(sum), sum.raw, two_q_.raw)};
    y = add_product(step.lowers ? minus_q_ + minus_q_ : hn::Zero(D64()), difference, w);
  }

  HWY_INLINE V canonical(V x) const {
    return fold(clean(add_low(x, add_high(hn::Zero(D64()), x, one_quotient_), minus_q_)), q_);
  }
  // In: below 2q.
  HWY_INLINE V canonical_product(V x) const { return fold(clean(x), q_); }
  HWY_INLINE V scale(V x, const Twiddle& w) const {
    return canonical_product(add_product(hn::Zero(D64()), x, w));
  }

  static HWY_INLINE Sum empty_sum() { return {hn::Zero(D64()), hn::Zero(D64())}; }
  HWY_INLINE void accumulate(Sum& sum, V a, V b) const {
    sum = {add_low(sum.low, a, b), add_high(sum.high, a, b)};
  }
  // Each half is brought below 2q, and the two share one multiple of q.
  HWY_INLINE V total(const Sum& sum) const {
    const V high = sum.high + hn::ShiftRight<kBits>(sum.low);
    const V multiple =
        add_high(add_high(hn::Zero(D64()), sum.low, one_quotient_), high, wrap_.quotient);
    const V rest = add_low(add_low(sum.low, high, wrap_.factor), multiple, minus_q_);
    return WordField::canonical(clean(rest));
  }

 private:
  static constexpr uint64_t kTopBit = uint64_t{1} << (kBits - 1);

  static Word quotient(const BigInt& w, const BigInt& q) { return ((w << kBits) / q).word(); }

  // In assembly, since the rest of this back end must compile for CPUs without IFMA.
  static HWY_INLINE V add_low(V sum, V a, V b) {
    asm("vpmadd52luq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  }
  static HWY_INLINE V add_high(V sum, V a, V b) {
    asm("vpmadd52huq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  }

  static HWY_INLINE __mmask8 has_top_bit(V x) {
    return _mm512_test_epi64_mask(x.raw, hn::Set(D64(), kTopBit).raw);
  }
  static HWY_INLINE __mmask8 lacks_top_bit(V x) {
    return _mm512_testn_epi64_mask(x.raw, hn::Set(D64(), kTopBit).raw);
  }
  static HWY_INLINE V clean(V x) { return x & hn::Set(D64(), 2 * kTopBit - 1); }

  // Adds a value in [0, 2q). The instructions overwrite their sum, and copies are costly. So the
  // quotient is added to x itself, and the table's factor is w + q, which makes up for that.
  HWY_INLINE V add_product(V sum, V x, const Twiddle& w) const {
    asm("vpmadd52luq %2, %1, %0\n vpmadd52huq %3, %1, %1"
        : "+&v"(sum.raw), "+v"(x.raw)
        : "v"(w.factor.raw), "v"(w.quotient.raw));
    return add_low(sum, x, minus_q_);
  }

  V minus_q_, near_top_, one_quotient_;
  Twiddle wrap_;  // 2^52 modulo q.
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
#endif
