// Eight elements of Fp at once, one in each lane, with the interface of Fp.
// An element is in Montgomery form and in [0, 2p), in limbs of 52 bits.
#pragma once

#include "abebench/pairing/field/roots.h"
#include "abebench/pairing/ifma/vector.h"

ABEBENCH_BEGIN_LANES

template <class A>
class alignas(64) Lanes {
 public:
  using One = Fp<A>;

  Lanes() = default;
  explicit Lanes(const One& x) : Lanes(gather({x, x, x, x, x, x, x, x})) {}
  [[gnu::noinline]] Lanes(const Lanes& other) { *this = other; }
  Lanes& operator=(const Lanes& other) {
    ABEBENCH_EACH(j, 0, N) v_[j] = other.v_[j];
    return *this;
  }

  [[gnu::noinline]] static Lanes gather(const std::array<One, kLanes>& elements) {
    static const Lanes factor = all(A::power_of_two(2 * kLaneBits * N - kWordBits * A::N));
    Lanes x;
    for (size_t i = 0; i < kLanes; ++i) {
      const Number limbs = split(elements[i].value);
      ABEBENCH_EACH(j, 0, N) x.v_[j][i] = limbs[j];
    }
    return x * factor;
  }

  [[gnu::noinline]] std::array<One, kLanes> scatter() const {
    static const Lanes factor = all(One::one().value);
    const Lanes x = (*this * factor).below_p();
    std::array<One, kLanes> elements{};
    for (size_t i = 0; i < kLanes; ++i) {
      ABEBENCH_EACH(j, 0, N) {
        const size_t word = j * kLaneBits / kWordBits, shift = j * kLaneBits % kWordBits;
        const Word limb = x.v_[j][i];
        elements[i].value[word] |= limb << shift;
        if (shift + kLaneBits > kWordBits && word + 1 < A::N)
          elements[i].value[word + 1] |= limb >> (kWordBits - shift);
      }
    }
    return elements;
  }

  static const Lanes& one() {
    static const Lanes value(One::one());
    return value;
  }

  [[gnu::noinline]] Mask zeros() const {
    Vector from_zero{}, from_p{};
    ABEBENCH_EACH(j, 0, N) from_zero |= v_[j], from_p |= v_[j] ^ kP[j];
    return where_same(from_zero, Vector{}) | where_same(from_p, Vector{});
  }
  Mask odds() const { return where_same((*this * all({1})).below_p().v_[0] & 1, spread(1)); }

  [[gnu::noinline]] Lanes where_else(Mask where, const Lanes& elsewhere) const {
    Lanes x;
    ABEBENCH_EACH(j, 0, N) x.v_[j] = blend(where, v_[j], elsewhere.v_[j]);
    return x;
  }

  [[gnu::noinline]] Lanes operator+(const Lanes& other) const {
    Vector t[N];
    ABEBENCH_EACH(j, 0, N) t[j] = v_[j] + other.v_[j] - kTwoP[j];
    return raised(t, kTwoP);
  }
  [[gnu::noinline]] Lanes operator-(const Lanes& other) const {
    Vector t[N];
    ABEBENCH_EACH(j, 0, N) t[j] = v_[j] - other.v_[j];
    return raised(t, kTwoP);
  }
  Lanes operator-() const { return Lanes{} - *this; }

  [[gnu::noinline]] Lanes halve() const {
    Vector t[N];
    const Vector odd = -(v_[0] & 1);
    ABEBENCH_EACH(j, 0, N) t[j] = v_[j] + (odd & kP[j]);
    ABEBENCH_EACH(j, 0, N) {
      t[j] >>= 1;
      if (j + 1 < N) t[j] += (t[j + 1] & 1) << (kLaneBits - 1);
    }
    return carried(t);
  }

  [[gnu::noinline]] Lanes operator*(const Lanes& other) const {
    Vector t[2 * N];
    ABEBENCH_EACH(j, 0, 2 * N) t[j] = Vector{};
    ABEBENCH_EACH(i, 0, N) {
      ABEBENCH_EACH(j, 0, N) add_product(t + i + j, v_[j], other.v_[i]);
      cancel(t + i);
    }
    return carried(t + N);
  }

  // a b - c d. It may be negative before its reduction, which then leaves it above -p.
  [[gnu::noinline]] static Lanes difference(const Lanes& a, const Lanes& b, const Lanes& c,
                                            const Lanes& d) {
    Vector t[2 * N];
    ABEBENCH_EACH(j, 0, 2 * N) t[j] = Vector{};
    ABEBENCH_EACH(i, 0, N) { ABEBENCH_EACH(j, 0, N) add_product(t + i + j, c.v_[j], d.v_[i]); }
    ABEBENCH_EACH(j, 0, 2 * N) t[j] = -t[j];
    ABEBENCH_EACH(i, 0, N) {
      ABEBENCH_EACH(j, 0, N) add_product(t + i + j, a.v_[j], b.v_[i]);
      cancel(t + i);
    }
    return raised(t + N, kP);
  }

  [[gnu::noinline]] Lanes squared() const {
    Vector t[2 * N];
    ABEBENCH_EACH(j, 0, 2 * N) t[j] = Vector{};
    ABEBENCH_EACH(i, 0, N) { ABEBENCH_EACH(j, i + 1, N) add_product(t + i + j, v_[i], v_[j]); }
    ABEBENCH_EACH(i, 0, 2 * N) t[i] += t[i];
    ABEBENCH_EACH(i, 0, N) add_product(t + 2 * i, v_[i], v_[i]);
    ABEBENCH_EACH(i, 0, N) cancel(t + i);
    return carried(t + N);
  }

 private:
  static constexpr size_t N = (bit_length(A::kP) + 2 + kLaneBits - 1) / kLaneBits;
  using Number = std::array<int64_t, N>;

  static constexpr Number split(typename A::Value value, bool twice = false) {
    if (twice) PortableWords::add(value, typename A::Value(value));
    Number limbs;
    ABEBENCH_EACH(j, 0, N) limbs[j] = bits_at(value, j * kLaneBits, kLaneBits);
    return limbs;
  }
  static constexpr Number kP = split(A::kP), kTwoP = split(A::kP, true);

  static Lanes all(const typename A::Value& integer) {
    Lanes x;
    const Number limbs = split(integer);
    ABEBENCH_EACH(j, 0, N) x.v_[j] = spread(limbs[j]);
    return x;
  }

  // In: signed limbs of a value that is not negative.
  ABEBENCH_INLINE static Lanes carried(const Vector* t) {
    Lanes x;
    Vector sum = t[0];
    ABEBENCH_EACH(j, 1, N) {
      x.v_[j - 1] = sum & kLaneMask;
      sum = t[j] + (sum >> kLaneBits);
    }
    x.v_[N - 1] = sum;
    return x;
  }

  // Adds the amount where t is negative.
  ABEBENCH_INLINE static Lanes raised(Vector* t, const Number& amount) {
    Vector top = t[0];
    ABEBENCH_EACH(j, 1, N) top = t[j] + (top >> kLaneBits);
    ABEBENCH_EACH(j, 0, N) t[j] += held(top >> 63) & amount[j];
    return carried(t);
  }

  ABEBENCH_INLINE static void add_product(Vector* t, Vector a, Vector b) {
    t[0] = add_low(t[0], a, b);
    t[1] = add_high(t[1], a, b);
  }

  // Adds the multiple of p that clears the limb t[0], and moves its carry on.
  ABEBENCH_INLINE static void cancel(Vector* t) {
    const Vector times = add_low(Vector{}, t[0], spread(A::kInverse));
    ABEBENCH_EACH(j, 0, N) add_product(t + j, times, spread(kP[j]));
    t[1] += t[0] >> kLaneBits;
  }

  [[gnu::noinline]] Lanes below_p() const {
    Vector t[N];
    ABEBENCH_EACH(j, 0, N) t[j] = v_[j] - kP[j];
    return raised(t, kP);
  }

  Vector v_[N];
};

template <class A>
Mask where_zero(const Lanes<A>& a) {
  return a.zeros();
}
template <class A>
Mask where_odd(const Lanes<A>& a) {
  return a.odds();
}
template <class A>
Lanes<A> select(Mask where, const Lanes<A>& there, const Lanes<A>& elsewhere) {
  return there.where_else(where, elsewhere);
}
template <class A>
Lanes<A> half(const Lanes<A>& a) {
  return a.halve();
}
template <class A>
Lanes<A> square(const Lanes<A>& a) {
  return a.squared();
}
template <class A>
Lanes<A> inverse(const Lanes<A>& a) {
  auto elements = a.scatter();
  invert_all<Fp<A>>(elements);
  return Lanes<A>::gather(elements);
}
template <class A>
Lanes<A> inverse_root(const Lanes<A>& x) {
  return power(x, halved(halved(A::kP)));
}
template <class A>
Mask where_equal(const Lanes<A>& a, const Lanes<A>& b) {
  return where_zero(a - b);
}
template <class A, class F = Lanes<A>>
F difference_of_products(const Lanes<A>& a, const F& b, const F& c, const F& d) {
  return F::difference(a, b, c, d);
}
template <class A, class F = Lanes<A>>
Pair<F> products(const Lanes<A>& a, const F& b, const F& c, const F& d) {
  return {a * b, c * d};
}
template <class A, class F = Lanes<A>>
Pair<F> square_and_product(const Lanes<A>& a, const F& c, const F& d) {
  return {square(a), c * d};
}
template <class A, class F = Lanes<A>>
Pair<F> squares(const Lanes<A>& a, const F& c) {
  return {square(a), square(c)};
}

ABEBENCH_END_LANES
