// An element of Fp as residues in the lanes of two vectors, after VROOM (ePrint 2026/393). A
// product is four instructions, sums of products need no carries, and only the reduction costs.
// docs/pairings.md derives the formulas.
//
// The types carry the bounds. With u = 2^50 + 2^23, a Residue has lanes in [0, u), and stands for
// an integer within 9p of zero. Everything else counts how many of those it is made of.
#pragma once

#include "abebench/pairing/field/fp.h"
#include "abebench/pairing/ifma/moduli.h"
#include "abebench/pairing/ifma/vector.h"

ABEBENCH_BEGIN_LANES

// Arithmetic modulo the lanes of base M (side 0) or N (side 1).
template <size_t kSide>
struct Moduli {
  template <int64_t kTimes = 1>
  ABEBENCH_INLINE static Vector multiple() {
    return ((int64_t{1} << kModulusBits) - gaps()) * kTimes;
  }
  ABEBENCH_INLINE static Vector gaps() { return constant<kGaps[kSide]>(); }
  static constexpr Row minus_inverses() {
    Row row;
    for (size_t i = 0; i < kLanes; ++i) {
      const uint64_t m = (uint64_t{1} << kModulusBits) - kGaps[kSide][i];
      row[i] = 1;
      for (int step = 0; step < 6; ++step) row[i] *= 2 + m * row[i];  // By Newton's method.
    }
    return row;
  }

  // In: not negative. Out: below u.
  ABEBENCH_INLINE static Vector fold(Vector x) {
    return add_low(x & ((int64_t{1} << kModulusBits) - 1), x >> kModulusBits, gaps());
  }

  // low / 2^52 + high, by Montgomery's reduction. In: that is not negative. Out: below u.
  ABEBENCH_INLINE static Vector reduce(Vector low, Vector high) {
    const Vector times = add_low(Vector{}, low, constant<minus_inverses()>());
    return fold(add_high(high + ((low + kLaneMask) >> kLaneBits), times, multiple()));
  }
};

// kPlus residues less kMinus others.
template <int kPlus, int kMinus>
struct alignas(64) Sum {
  Vector m, n;
};

// It is copied whole, even by code that is not compiled for these vectors.
struct Residue : Sum<1, 0> {
  Residue() {}
  Residue(const Sum<1, 0>& x) : Sum(x) {}
  Residue(const Residue& x) : Sum{x.m, x.n} {}
  Residue& operator=(const Residue& x) {
    m = x.m;
    n = x.n;
    return *this;
  }
};

// Its lanes are in [0, 2^52), and it stands for an integer within kWeight 9p of zero.
template <int kWeight>
struct alignas(64) Factor {
  Vector m, n;
};

// As large as kPlus products of two residues less kMinus others: in its integer, and in the sums of
// the low and the high halves of its lanes, to each of which a product adds less than 2^52.
template <int kPlus, int kMinus = 0>
struct alignas(64) Product {
  Vector low[2], high[2];
};

template <int A, int B, int C, int D>
ABEBENCH_INLINE Sum<A + C, B + D> operator+(const Sum<A, B>& x, const Sum<C, D>& y) {
  return {x.m + y.m, x.n + y.n};
}
template <int A, int B, int C, int D>
ABEBENCH_INLINE Sum<A + D, B + C> operator-(const Sum<A, B>& x, const Sum<C, D>& y) {
  return {x.m - y.m, x.n - y.n};
}
template <int A, int B>
ABEBENCH_INLINE Sum<B, A> operator-(const Sum<A, B>& x) {
  return {-x.m, -x.n};
}
template <int A, int B, int C, int D>
ABEBENCH_INLINE Product<A + C, B + D> operator+(const Product<A, B>& x, const Product<C, D>& y) {
  return {{x.low[0] + y.low[0], x.low[1] + y.low[1]},
          {x.high[0] + y.high[0], x.high[1] + y.high[1]}};
}
template <int A, int B, int C, int D>
ABEBENCH_INLINE Product<A + D, B + C> operator-(const Product<A, B>& x, const Product<C, D>& y) {
  return {{x.low[0] - y.low[0], x.low[1] - y.low[1]},
          {x.high[0] - y.high[0], x.high[1] - y.high[1]}};
}

// k x, in a type that counts it.
template <int k, class T>
ABEBENCH_INLINE auto scaled(const T& x) {
  if constexpr (k == 2) {
    return x + x;
  } else if constexpr (k % 2 == 1) {
    return scaled<k - 1>(x) + x;
  } else {
    return scaled<2>(scaled<k / 2>(x));
  }
}

// A multiple of each modulus lifts the lanes above zero, and they are folded if they may not fit.
template <int kPlus, int kMinus>
ABEBENCH_INLINE Factor<kPlus + kMinus> factor(const Sum<kPlus, kMinus>& x) {
  constexpr int kLift = kMinus > 0 ? kMinus + 1 : 0;
  const Vector m = x.m + Moduli<0>::multiple<kLift>();
  const Vector n = x.n + Moduli<1>::multiple<kLift>();
  if constexpr (kPlus + kLift < 4) return {m, n};
  return {Moduli<0>::fold(m), Moduli<1>::fold(n)};
}
template <int kWeight>
ABEBENCH_INLINE Factor<kWeight> factor(const Factor<kWeight>& x) {
  return x;
}

ABEBENCH_INLINE Residue negated(const Residue& x) {
  const Factor<1> opposite = factor(-x);
  return Sum<1, 0>{Moduli<0>::fold(opposite.m), Moduli<1>::fold(opposite.n)};
}

ABEBENCH_INLINE Residue negated_where(Mask where, const Residue& x) {
  const Residue opposite = negated(x);
  return Sum<1, 0>{blend(where, opposite.m, x.m), blend(where, opposite.n, x.n)};
}

template <int P, int N, int A, int B>
ABEBENCH_INLINE Product<P + A * B, N> add_product(const Product<P, N>& sum, const Factor<A>& x,
                                                  const Factor<B>& y) {
  return {{add_low(sum.low[0], x.m, y.m), add_low(sum.low[1], x.n, y.n)},
          {add_high(sum.high[0], x.m, y.m), add_high(sum.high[1], x.n, y.n)}};
}

template <int kPlus, int kMinus>
ABEBENCH_INLINE auto square(const Sum<kPlus, kMinus>& x) {
  return add_product(Product<0>{}, factor(x), factor(x));
}

// A product whose reduction has begun: the digits of its quotient, and its halves in N.
struct alignas(64) Pending {
  Vector digits, low, high;
};

// The residues for the field of the arithmetic A.
template <class A>
class Residues {
 public:
  // M exceeds 2^19 p, so a Product<511> over M is less than p/10.
  static constexpr size_t kCount = (bit_length(A::kP) + 19 + kModulusBits - 1) / kModulusBits;

  template <int kPlus, int kMinus>
  ABEBENCH_INLINE static Pending begin(const Product<kPlus, kMinus>& x) {
    static_assert(kPlus + kMinus < 512);
    constexpr int kLift = 5 * kMinus;
    return {Moduli<0>::reduce(x.low[0], x.high[0] + Moduli<0>::multiple<kLift>()), x.low[1],
            x.high[1] + Moduli<1>::multiple<kLift>()};
  }

  // Up to six go through each step together, which hides the steps' latency.
  template <size_t kSize>
  ABEBENCH_INLINE static void finish(const Pending* in, Residue* out) {
    if constexpr (kSize <= 6) {
      finish_together<kSize>(in, out);
    } else {
      constexpr size_t kFirst = kSize == 8 ? 4 : 6;
      finish<kFirst>(in, out);
      finish<kSize - kFirst>(in + kFirst, out + kFirst);
    }
  }

  [[gnu::noinline]] static Residue from(const Fp<A>& x) {
    const auto integer = A::multiply(x.value, constants().m_mod_p);
    const ResidueTables& tables = constants().tables;
    Product<0> sum{};
    ABEBENCH_EACH(i, 0, kCount) {
      const Vector limb = spread(bits_at(integer, i * kLaneBits, kLaneBits));
      ABEBENCH_EACH(side, 0, 2)
      add_term(sum.low[side], sum.high[side], limb, load(tables.from_limb[side][i]));
    }
    return Sum<1, 0>{Moduli<0>::reduce(sum.low[0], sum.high[0]),
                     Moduli<1>::reduce(sum.low[1], sum.high[1])};
  }

  [[gnu::noinline]] static Fp<A> to_field(const Residue& x) {
    const Vector digits = digits_of(x.n, constants().tables);
    Limbs<A::N + 1> sum{};
    for (size_t i = 0; i < kCount; ++i)
      PortableWords::add_row(sum, constants().to_field[i], digits[i]);
    PortableWords::add_row(sum, constants().to_field[kCount], excess_of(digits));
    typename A::Double wide{{}, {sum.back()}};
    std::copy_n(sum.begin(), A::N, wide.low.begin());
    return {A::reduce(wide)};
  }

 private:
  struct Constants {
    Constants() : tables(to_bigint(A::kP), kCount) {
      using Value = typename A::Value;
      m_mod_p = to_limbs<Value>(tables.m_mod_p);
      for (size_t i = 0; i <= kCount; ++i)
        to_field[i] =
            to_limbs<Value>((tables.to_field[i] << 2 * A::N * kWordBits) % to_bigint(A::kP));
    }

    ResidueTables tables;
    typename A::Value m_mod_p, to_field[kCount + 1];
  };
  static const Constants& constants() {
    static const Constants made;
    return made;
  }

  ABEBENCH_INLINE static void add_term(Vector& low, Vector& high, Vector x, Vector y) {
    low = add_low(low, x, y);
    high = add_high(high, x, y);
  }

  // The integer is the sum of each digit times N/n, less a multiple of N. By Shoup's product.
  ABEBENCH_INLINE static Vector digits_of(Vector n, const ResidueTables& tables) {
    const Vector times = add_high(Vector{}, n, load(tables.digit_shoup));
    const Vector product = add_low(Vector{}, n, load(tables.digit));
    return add_low(product, times, -Moduli<1>::multiple()) & kLaneMask;
  }

  // The integer is far below N, so that multiple is the digits' sum over 2^50, rounded.
  ABEBENCH_INLINE static int64_t excess_of(const Vector& digits) {
    const int64_t* words = words_of(digits);
    int64_t total = int64_t{1} << (kModulusBits - 1);
    ABEBENCH_EACH(i, 0, kCount) total += words[i];
    return total >> kModulusBits;
  }

  // Loads take a vector apart for nothing, but a compiler would shuffle what it has just stored.
  ABEBENCH_INLINE static const int64_t* words_of(const Vector& v) {
    const auto* words = reinterpret_cast<const int64_t*>(&v);
    asm volatile("" : "+r"(words));
    return words;
  }

  template <size_t kSize>
  [[gnu::noinline]] static void finish_together(const Pending* in, Residue* out) {
    const ResidueTables& tables = constants().tables;
    Vector low[kSize], high[kSize], digits[kSize];
    ABEBENCH_EACH(k, 0, kSize) low[k] = in[k].low, high[k] = in[k].high;
    ABEBENCH_EACH(i, 0, kCount) {
      const Vector row = load(tables.to_n[i]);
      ABEBENCH_EACH(k, 0, kSize) add_term(low[k], high[k], spread(in[k].digits[i]), row);
    }
    ABEBENCH_EACH(k, 0, kSize) out[k].n = high[k] = Moduli<1>::reduce(low[k], high[k]);
    ABEBENCH_EACH(k, 0, kSize) digits[k] = digits_of(high[k], tables);
    const int64_t* words = words_of(digits[0]);
    ABEBENCH_EACH(k, 0, kSize) low[k] = high[k] = Vector{};
    ABEBENCH_EACH(i, 0, kCount) {
      const Vector row = load(tables.to_m[i]);
      ABEBENCH_EACH(k, 0, kSize) add_term(low[k], high[k], spread(words[k * kLanes + i]), row);
    }
    ABEBENCH_EACH(k, 0, kSize)
    add_term(low[k], high[k], spread(excess_of(digits[k])), load(tables.excess));
    ABEBENCH_EACH(k, 0, kSize) out[k].m = Moduli<0>::reduce(low[k], high[k]);
  }
};

ABEBENCH_END_LANES
