// Eight elements of Fp at once, with AVX-512 IFMA, and with the interface of Fp.
//
// An element is in Montgomery form and in [0, 2p), in limbs of 52 bits. Only the functions here are
// compiled for those instructions, so the templates that call them may be shared with other code.
#pragma once

#include <immintrin.h>

#include "abebench/pairing/field/masks.h"
#include "abebench/pairing/wide.h"

#define ABEBENCH_IFMA gnu::target("avx512f,avx512ifma")
#define ABEBENCH_EACH(i, first, end) _Pragma("GCC unroll 16") for (size_t i = first; i < end; ++i)

namespace abebench::pairing {

template <class A>
class Lanes {
 public:
  using One = Fp<A>;

  Lanes() = default;
  explicit Lanes(const One& x) : Lanes(gather([&](size_t) -> const One& { return x; })) {}
  [[ABEBENCH_IFMA, gnu::noinline]] Lanes(const Lanes& other) { store(other.load()); }
  [[ABEBENCH_IFMA, gnu::noinline]] Lanes& operator=(const Lanes& other) {
    store(other.load());
    return *this;
  }

  // element(i) is for lane i.
  static Lanes gather(auto element) {
    static const Lanes factor = all(A::power_of_two(2 * kBits * N - kWordBits * A::N));
    Lanes x;
    for (size_t i = 0; i < kLanes; ++i) {
      const Number limbs = split(element(i).value);
      ABEBENCH_EACH(j, 0, N) x.limbs_[j][i] = limbs[j];
    }
    return x * factor;
  }

  std::array<One, kLanes> scatter() const {
    static const Lanes factor = all(One::one().value);
    const Lanes x = (*this * factor).below_p();
    std::array<One, kLanes> elements{};
    for (size_t i = 0; i < kLanes; ++i) {
      ABEBENCH_EACH(j, 0, N) {
        const size_t word = j * kBits / kWordBits, shift = j * kBits % kWordBits;
        elements[i].value[word] |= x.limbs_[j][i] << shift;
        if (shift + kBits > kWordBits && word + 1 < A::N)
          elements[i].value[word + 1] |= x.limbs_[j][i] >> (kWordBits - shift);
      }
    }
    return elements;
  }

  void copy_lane(size_t i, const Lanes& from) {
    ABEBENCH_EACH(j, 0, N) limbs_[j][i] = from.limbs_[j][i];
  }

  static const Lanes& one() {
    static const Lanes value(One::one());
    return value;
  }

  // In every lane.
  friend bool operator==(const Lanes& a, const Lanes& b) {
    return a.may_equal(b) && where_equal(a, b) == kEveryLane;
  }
  friend Mask where_equal(const Lanes& a, const Lanes& b) {
    return ~(a - b).below_p().where_any_bit(N, kMask);
  }
  friend Mask where_odd(const Lanes& a) { return (a * all({1})).below_p().where_any_bit(1, 1); }
  friend Lanes select(Mask where, const Lanes& there, const Lanes& elsewhere) {
    return there.blend(where, elsewhere);
  }

  [[ABEBENCH_IFMA, gnu::noinline]] Lanes operator+(const Lanes& other) const {
    Vectors t = load();
    ABEBENCH_EACH(j, 0, N) t.v[j] += other.limb(j) - spread(kTwoP[j]);
    return Lanes(raised(t, kTwoP));
  }
  [[ABEBENCH_IFMA, gnu::noinline]] Lanes operator-(const Lanes& other) const {
    Vectors t = load();
    ABEBENCH_EACH(j, 0, N) t.v[j] -= other.limb(j);
    return Lanes(raised(t, kTwoP));
  }
  Lanes operator-() const { return kZero - *this; }
  friend Lanes half(const Lanes& a) { return a.halve(); }

  [[ABEBENCH_IFMA, gnu::noinline]] Lanes operator*(const Lanes& other) const {
    const Vectors a = load();
    __m512i t[2 * N] = {};
    ABEBENCH_EACH(i, 0, N) {
      ABEBENCH_EACH(j, 0, N) add_product(t + i + j, a.v[j], other.limb(i));
      cancel(t + i);
    }
    return Lanes(carried(t + N));
  }
  friend Lanes square(const Lanes& a) { return a.squared(); }

  friend Lanes inverse(const Lanes& a) {
    auto elements = a.scatter();
    invert_all<One>(elements);
    return gather([&](size_t i) -> const One& { return elements[i]; });
  }
  friend Lanes inverse_root(const Lanes& x) { return power(x, halved(halved(A::kP))); }

 private:
  static constexpr size_t kBits = 52, N = (bit_length(A::kP) + 2 + kBits - 1) / kBits;
  static constexpr uint64_t kMask = (uint64_t{1} << kBits) - 1;
  using Number = std::array<uint64_t, N>;

  static constexpr Number split(const typename A::Value& value) {
    Number limbs;
    ABEBENCH_EACH(j, 0, N) limbs[j] = bits_at(value, j * kBits, kBits);
    return limbs;
  }
  static constexpr Number kP = split(A::kP), kTwoP = [] {
    typename A::Value twice = A::kP;
    PortableWords::add(twice, A::kP);
    return split(twice);
  }();
  static const Lanes kZero;

  struct Vectors {
    __m512i v[N];
  };

  [[ABEBENCH_IFMA]] explicit Lanes(const Vectors& t) { store(t); }
  static Lanes all(const typename A::Value& integer) {
    Lanes x;
    const Number limbs = split(integer);
    for (size_t j = 0; j < N; ++j) std::ranges::fill(x.limbs_[j], limbs[j]);
    return x;
  }

  [[ABEBENCH_IFMA]] static __m512i spread(uint64_t word) { return _mm512_set1_epi64(word); }
  [[ABEBENCH_IFMA]] __m512i limb(size_t j) const { return _mm512_load_si512(limbs_[j]); }
  [[ABEBENCH_IFMA, gnu::always_inline]] Vectors load() const {
    Vectors t;
    ABEBENCH_EACH(j, 0, N) t.v[j] = limb(j);
    return t;
  }
  [[ABEBENCH_IFMA, gnu::always_inline]] void store(const Vectors& t) {
    ABEBENCH_EACH(j, 0, N) _mm512_store_si512(limbs_[j], t.v[j]);
  }

  // In: signed limbs of a value that is not negative.
  [[ABEBENCH_IFMA, gnu::always_inline]] static Vectors carried(const __m512i* t) {
    Vectors out;
    __m512i sum = t[0];
    ABEBENCH_EACH(j, 1, N) {
      out.v[j - 1] = sum & spread(kMask);
      sum = t[j] + (sum >> kBits);
    }
    out.v[N - 1] = sum;
    return out;
  }

  // Adds the amount where t is negative.
  [[ABEBENCH_IFMA, gnu::always_inline]] static Vectors raised(Vectors t, const Number& amount) {
    __m512i top = t.v[0];
    ABEBENCH_EACH(j, 1, N) top = t.v[j] + (top >> kBits);
    const Mask negative = _mm512_cmplt_epi64_mask(top, spread(0));
    ABEBENCH_EACH(j, 0, N)
    t.v[j] = _mm512_mask_add_epi64(t.v[j], negative, t.v[j], spread(amount[j]));
    return carried(t.v);
  }

  [[ABEBENCH_IFMA, gnu::always_inline]] static void add_product(__m512i* t, __m512i a, __m512i b) {
    t[0] = _mm512_madd52lo_epu64(t[0], a, b);
    t[1] = _mm512_madd52hi_epu64(t[1], a, b);
  }

  // Adds the multiple of p that clears the limb t[0], and moves its carry on.
  [[ABEBENCH_IFMA, gnu::always_inline]] static void cancel(__m512i* t) {
    const __m512i times = _mm512_madd52lo_epu64(spread(0), t[0], spread(A::kInverse));
    ABEBENCH_EACH(j, 0, N) add_product(t + j, times, spread(kP[j]));
    t[1] += t[0] >> kBits;
  }

  [[ABEBENCH_IFMA, gnu::noinline]] Lanes squared() const {
    const Vectors a = load();
    __m512i t[2 * N] = {};
    ABEBENCH_EACH(i, 0, N) { ABEBENCH_EACH(j, i + 1, N) add_product(t + i + j, a.v[i], a.v[j]); }
    ABEBENCH_EACH(i, 0, 2 * N) t[i] += t[i];
    ABEBENCH_EACH(i, 0, N) add_product(t + 2 * i, a.v[i], a.v[i]);
    ABEBENCH_EACH(i, 0, N) cancel(t + i);
    return Lanes(carried(t + N));
  }

  [[ABEBENCH_IFMA, gnu::noinline]] Lanes halve() const {
    Vectors t = load();
    const Mask odd = _mm512_test_epi64_mask(t.v[0], spread(1));
    ABEBENCH_EACH(j, 0, N) t.v[j] = _mm512_mask_add_epi64(t.v[j], odd, t.v[j], spread(kP[j]));
    ABEBENCH_EACH(j, 0, N) {
      t.v[j] >>= 1;
      if (j + 1 < N) t.v[j] += (t.v[j + 1] & spread(1)) << (kBits - 1);
    }
    return Lanes(carried(t.v));
  }

  [[ABEBENCH_IFMA, gnu::noinline]] Lanes below_p() const {
    Vectors t = load();
    ABEBENCH_EACH(j, 0, N) t.v[j] -= spread(kP[j]);
    return Lanes(raised(t, kP));
  }

  [[ABEBENCH_IFMA, gnu::noinline]] Lanes blend(Mask where, const Lanes& elsewhere) const {
    Vectors t;
    ABEBENCH_EACH(j, 0, N) t.v[j] = _mm512_mask_blend_epi64(where, elsewhere.limb(j), limb(j));
    return Lanes(t);
  }

  [[ABEBENCH_IFMA]] Mask where_any_bit(size_t limbs, uint64_t bits) const {
    Mask found = 0;
    for (size_t j = 0; j < limbs; ++j) found |= _mm512_test_epi64_mask(limb(j), spread(bits));
    return found;
  }

  // By the first lane's lowest limb.
  bool may_equal(const Lanes& other) const {
    const uint64_t difference = (limbs_[0][0] - other.limbs_[0][0]) & kMask;
    return difference == 0 || difference == kP[0] || difference == kMask + 1 - kP[0];
  }

  alignas(64) uint64_t limbs_[N][kLanes];
};

template <class A>
const Lanes<A> Lanes<A>::kZero{};

// The same for Fp2, as far as adding points needs it.
template <class A>
struct Lanes2 {
  using One = Fp2<A>;

  static Lanes2 gather(auto element) {
    return {Lanes<A>::gather([&](size_t i) { return element(i).c0; }),
            Lanes<A>::gather([&](size_t i) { return element(i).c1; })};
  }
  std::array<One, kLanes> scatter() const {
    const auto real = c0.scatter(), imaginary = c1.scatter();
    std::array<One, kLanes> elements;
    for (size_t i = 0; i < kLanes; ++i) elements[i] = {real[i], imaginary[i]};
    return elements;
  }
  static Lanes2 one() { return {Lanes<A>::one(), {}}; }

  friend bool operator==(const Lanes2&, const Lanes2&) = default;
  friend Lanes2 select(Mask where, const Lanes2& a, const Lanes2& b) {
    return {select(where, a.c0, b.c0), select(where, a.c1, b.c1)};
  }
  friend Lanes2 operator+(const Lanes2& a, const Lanes2& b) { return {a.c0 + b.c0, a.c1 + b.c1}; }
  friend Lanes2 operator-(const Lanes2& a, const Lanes2& b) { return {a.c0 - b.c0, a.c1 - b.c1}; }
  friend Lanes2 operator-(const Lanes2& a) { return {-a.c0, -a.c1}; }
  friend Lanes2 half(const Lanes2& a) { return {half(a.c0), half(a.c1)}; }
  friend Lanes2 operator*(const Lanes2& a, const Lanes2& b) {
    const Lanes<A> real = a.c0 * b.c0, imaginary = a.c1 * b.c1;
    return {real - imaginary, (a.c0 + a.c1) * (b.c0 + b.c1) - real - imaginary};
  }
  friend Lanes2 square(const Lanes2& a) {
    return {(a.c0 + a.c1) * (a.c0 - a.c1), (a.c0 + a.c0) * a.c1};
  }

  Lanes<A> c0, c1;
};

template <class F>
concept IsLanes = requires { typename F::One; };

template <IsLanes F>
Pair<F> products(const F& a, const F& b, const F& c, const F& d) {
  return {a * b, c * d};
}
template <IsLanes F>
Pair<F> square_and_product(const F& a, const F& c, const F& d) {
  return {square(a), c * d};
}
template <IsLanes F>
Pair<F> squares(const F& a, const F& c) {
  return {square(a), square(c)};
}

}  // namespace abebench::pairing

#undef ABEBENCH_IFMA
#undef ABEBENCH_EACH
