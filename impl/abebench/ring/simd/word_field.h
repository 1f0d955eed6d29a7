// Primes of up to 30 bits in 32-bit lanes, and of up to 62 bits in 64-bit lanes: Harvey's lazy
// butterflies ("Faster arithmetic for number-theoretic transforms", 2014) over Shoup's products.
// Canonical: [0, q). Lazy: [0, 4q) in the forward transform, [0, 2q) in the inverse.
#pragma once

#include <functional>

#include "abebench/ring/simd/field.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

template <class D>
class WordField : public OneLaneField<D> {
  using Base = OneLaneField<D>;

 public:
  using typename Base::Twiddle;
  using typename Base::V;
  using typename Base::Word;
  using Sum = WideSum<D>;
  static constexpr int kWordBits = 8 * sizeof(Word), kMaxBits = kWordBits - 2;
  static constexpr size_t kMaxTerms = 8;
  static constexpr int kRadixLevels = kWordBits == 32 ? 3 : 2;
  static constexpr Reduction kReduction = Reduction::by_itself;

  explicit WordField(const BigInt& q)
      : prime_(q.word()), q_(hn::Set(D(), prime_)), two_q_(q_ + q_) {
    const BigInt radix = BigInt(1) << kWordBits;
    q_inverse_ = hn::Set(D(), static_cast<Word>(q.inverse_mod(radix).word()));
    radix_ = {hn::Set(D(), static_cast<Word>((radix % q).word())),
              hn::Set(D(), quotient(radix % q, q))};
  }

  static void encode(const BigInt& w, const BigInt& q, Word* entry) {
    entry[0] = w.word();
    entry[kTableStride] = quotient(w, q);
  }

  template <bool>
  HWY_INLINE void forward(V& x, V& y, const Twiddle& w) const {
    const V reduced = fold(x, two_q_), product = multiply(y, w);
    x = reduced + product;
    y = reduced + two_q_ - product;
  }

  template <bool>
  HWY_INLINE void inverse(V& x, V& y, const Twiddle& w) const {
    const V difference = x + two_q_ - y;
    x = fold(x + y, two_q_);
    y = multiply(difference, w);
  }

  HWY_INLINE V canonical(V x) const { return fold(fold(x, two_q_), q_); }
  HWY_INLINE V scale(V x, const Twiddle& w) const { return fold(multiply(x, w), q_); }
  HWY_INLINE V add(V a, V b) const { return fold(a + b, q_); }
  HWY_INLINE V subtract(V a, V b) const { return fold(a + q_ - b, q_); }

  static HWY_INLINE Sum empty_sum() { return Sum::zero(); }
  HWY_INLINE void accumulate(Sum& sum, V a, V b) const { sum.add_product(a, b); }
  // Montgomery's reduction divides by the radix, and the scaling multiplies it back.
  HWY_INLINE V total(const Sum& sum) const {
    return scale(sum.high() + q_ - mul_high(mul_low(sum.low(), q_inverse_), q_), radix_);
  }

  void from_limbs(Word* out, const Coeffs& in) const { Base::join_limbs(out, in, std::identity()); }
  void to_limbs(Coeffs& out, const Word* in) const { Base::split_limbs(out, in, std::identity()); }
  bool from_small(Word* out, const int64_t* in, size_t n) const {
    return Base::convert_small(out, in, n, prime_ / 2, Lift{prime_});
  }

 protected:
  // In: [0, 2m). Out: [0, m).
  static HWY_INLINE V fold(V x, V m) { return hn::Min(x, x - m); }

  Word prime_;
  V q_, two_q_;

 private:
  struct Lift {
    HWY_INLINE Word operator()(Word x) const { return x + (q & -(x >> (kWordBits - 1))); }
    Word q;
  };

  static Word quotient(const BigInt& w, const BigInt& q) { return ((w << kWordBits) / q).word(); }

  // In: any word. Out: [0, 2q).
  HWY_INLINE V multiply(V x, const Twiddle& w) const {
    return mul_low(x, w.factor) - mul_low(mul_high(x, w.quotient), q_);
  }

  V q_inverse_;
  Twiddle radix_;
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
