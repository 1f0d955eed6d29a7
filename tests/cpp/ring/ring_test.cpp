#include "abebench/core/error.h"
#include "abebench/ring/packing.h"
#include "abebench/ring/twiddles.h"
#include "abebench/sampling/uniform.h"
#include "support.h"

namespace abebench {
namespace {

// Both sides of each field's limit, and of each limb's.
const std::vector<int> kPrimeBits = {17, 29, 30, 31, 32, 33, 47, 48, 49,  50,  51,  60,  61,
                                     62, 63, 64, 65, 85, 86, 90, 91, 115, 116, 120, 132, 140};
const std::vector<int> kFieldLimits = {30, 50, 62, 85, 115, 140};

// Larger ones repeat the same passes, and their big integers take many minutes when instrumented.
#if defined(__SANITIZE_ADDRESS__) || defined(EMULATED)
constexpr size_t kTopDegree = 4096;
#else
constexpr size_t kTopDegree = RingSpec::kMaxDegree;
#endif

std::vector<RingSpec> specs(size_t n) {
  std::vector<RingSpec> all;
  for (const int k : kPrimeBits) {
    all.emplace_back(n, Integers{*least_prime(n, k)});
    all.emplace_back(n, Integers{*greatest_prime(n, k)});
  }
  for (const std::vector<int>& sizes :
       std::vector<std::vector<int>>{{17, 18},
                                     {30, 50, 62},
                                     {62, 20, 31, 45},
                                     {62, 61, 60, 59, 58},
                                     {20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30}}) {
    Integers primes;
    for (const int k : sizes) primes.push_back(*greatest_prime(n, k));
    all.emplace_back(n, primes);
  }
  return all;
}

std::string label(const RingSpec& spec) {
  return "n=" + std::to_string(spec.n()) + " q=" + spec.q().to_string();
}

template <class Function>
Integers mapped(const Integers& values, Function function) {
  Integers result;
  for (size_t i = 0; i < values.size(); ++i) result.push_back(function(values[i], i));
  return result;
}

// Random values, led by those at the edges of the plain and the centred range.
Integers with_edges(const RingSpec& spec, Rng& rng) {
  const BigInt& q = spec.q();
  Integers values = random_integers(spec.n(), q, rng);
  std::ranges::copy(Integers{0, 1, q - 1, q >> 1, (q >> 1) + 1, (q >> 1) - 1}, values.begin());
  return values;
}

class RingTest : public OnEachBackend {
 protected:
  Rng rng = Rng::from_seed("ring");
};
ON_EACH_BACKEND(RingTest);

TEST_P(RingTest, ArithmeticEqualsSchoolbook) {
  for (const size_t n : {16, 32, 128}) {
    for (const RingSpec& spec : specs(n)) {
      SCOPED_TRACE(label(spec));
      const Ring ring(spec, GetParam());
      const BigInt& q = spec.q();
      const Integers a = with_edges(spec, rng), top(n, q - 1);
      for (const Integers& b : {with_edges(spec, rng), top}) {
        const Poly x = from_integers(ring, a), y = from_integers(ring, b);
        ASSERT_EQ(to_integers(y), b);
        ASSERT_EQ(to_integers(x + y), mapped(a, [&](auto& v, size_t i) { return (v + b[i]) % q; }));
        ASSERT_EQ(to_integers(x - y), mapped(a, [&](auto& v, size_t i) { return (v - b[i]) % q; }));
        const Integers product = to_integers(x * y);
        for (size_t i = 0; i < n; i += n > 32 ? 9 : 1) {
          ASSERT_EQ(product[i], product_coefficient(a, b, i, q));
        }
      }
    }
  }
}

// Every n has its own schedule of passes. A wrong slot would change every coefficient.
TEST_P(RingTest, ProductsAreRightAtEveryDegree) {
  for (size_t n = RingSpec::kMinDegree; n <= kTopDegree; n *= 2) {
    for (const int k : kFieldLimits) {
      const RingSpec spec(n, {*greatest_prime(n, k)});
      SCOPED_TRACE(label(spec));
      const Ring ring(spec, GetParam());
      const BigInt& q = spec.q();
      const Integers a = random_integers(n, q, rng), b = random_integers(n, q, rng);
      const Coeffs product = ring.coefficients(from_integers(ring, a) * from_integers(ring, b));
      for (const size_t i : {size_t{0}, n / 3})
        ASSERT_EQ(product[i], product_coefficient(a, b, i, q));

      // With every coefficient c, coefficient i of the square is (2i + 2 - n) c^2.
      for (const BigInt& c : {q - 1, q >> 1}) {
        const Poly flat = from_integers(ring, Integers(n, c));
        const Coeffs square = ring.coefficients(flat * flat);
        for (const size_t i : {size_t{0}, n / 3, n - 1}) {
          ASSERT_EQ(square[i], (BigInt(2 * i + 2) - n) * c * c % q);
        }
      }
    }
  }
}

// Lazy values grow fastest when the slots themselves are extreme. With IFMA, the widest prime that
// needs no reductions has 47 or 48 bits, by the degree.
TEST_P(RingTest, TransformsUndoEachOtherOnExtremeSlots) {
  for (size_t n = RingSpec::kMinDegree; n <= kTopDegree; n *= 2) {
    for (const int k : {30, 47, 48, 49, 50, 62, 85}) {
      for (const BigInt& q : {*least_prime(n, k), *greatest_prime(n, k)}) {
        const Ring ring(RingSpec(n, {q}), GetParam());
        for (const Poly& start : {ring.constant(q - 1), ring.constant(q >> 1),
                                  ring.constant((q >> 1) + 1), sample_uniform(ring, rng)}) {
          Poly x = start;
          ring.inverse_transform(x);
          ring.forward_transform(x);
          ring.forward_transform(x);
          ring.inverse_transform(x);
          ASSERT_TRUE(x == start) << label(ring.spec());
        }
      }
    }
  }
}

TEST_P(RingTest, LongDotProductsDoNotOverflow) {
  for (const RingSpec& spec : specs(32)) {
    SCOPED_TRACE(label(spec));
    const Ring ring(spec, GetParam());
    for (const BigInt& c : {spec.q() - 1, spec.q() >> 1}) {
      const std::vector<Poly> terms(301, ring.constant(c));
      ASSERT_TRUE(dot(terms, terms) == ring.constant(301 * c * c));
    }
    std::vector<Poly> a, b;
    Poly sum = ring.constant(0);
    while (a.size() < 40) {
      sum += a.emplace_back(sample_uniform(ring, rng)) * b.emplace_back(sample_uniform(ring, rng));
      ASSERT_TRUE(dot(a, b) == sum);
    }
  }
}

TEST_P(RingTest, SmallCoefficientsOfAnySizeAreReduced) {
  for (const RingSpec& spec : specs(32)) {
    const Ring ring(spec, GetParam());
    for (const int shift : {0, 1, 13, 14, 34, 47, 60}) {
      SmallPoly small(32);
      rng.fill(small.bytes());
      small[0] = INT64_MIN;
      small[1] = INT64_MAX;
      Integers expected;
      for (int64_t& value : small) expected.push_back(BigInt(value >>= shift) % spec.q());
      ASSERT_EQ(to_integers(ring.element(small)), expected) << label(spec) << " >> " << shift;
    }
  }
}

TEST_P(RingTest, DigitsAreTheBitsOfEachCoefficient) {
  for (const RingSpec& spec : specs(16)) {
    const Ring ring(spec, GetParam());
    const Integers a = with_edges(spec, rng);
    for (const int r : {1, 7, 16, 30, 31, 64, 300}) {
      const auto digits = ring.decompose(from_integers(ring, a), r);
      ASSERT_EQ(digits.size(), size_t((spec.k() + r - 1) / r));
      for (size_t d = 0; d < digits.size(); ++d) {
        const auto digit = [&](auto& v, size_t) { return (v >> r * d) % (BigInt(1) << r); };
        ASSERT_EQ(to_integers(digits[d]), mapped(a, digit)) << label(spec) << " r=" << r;
      }
    }
  }
}

TEST_P(RingTest, CentresBeforeReducingModuloP) {
  for (const RingSpec& spec : specs(32)) {
    const Ring ring(spec, GetParam());
    const BigInt& q = spec.q();
    const Integers a = with_edges(spec, rng);
    for (const int64_t p : {2LL, 3LL, 65536LL, 65537LL, 1LL << 31, (1LL << 32) - 1, 1LL << 32}) {
      const SmallPoly result = ring.centred_mod(from_integers(ring, a), p);
      ASSERT_EQ(Integers(result.begin(), result.end()),
                mapped(a, [&](auto& v, size_t) { return (2 * v > q ? v - q : v) % p; }))
          << label(spec) << " p=" << p;
    }
  }
}

TEST_P(RingTest, InvertsUnitsAndNothingElse) {
  for (const RingSpec& spec : specs(32)) {
    const Ring ring(spec, GetParam());
    const Poly a = sample_uniform(ring, rng);
    const auto reciprocal = inverse(a);
    ASSERT_TRUE(reciprocal) << label(spec);
    ASSERT_EQ(product_coefficient(to_integers(a), to_integers(*reciprocal), 0, spec.q()), 1);

    // x - psi vanishes in one slot.
    Integers linear(32);
    linear[0] = spec.q() - prime_twiddles(32, spec.primes()[0]).forward[16];
    linear[1] = 1;
    ASSERT_FALSE(inverse(from_integers(ring, linear))) << label(spec);
  }
}

TEST_P(RingTest, PacksToKBitsAndBack) {
  for (const RingSpec& spec : specs(16)) {
    const Ring ring(spec, GetParam());
    const Integers a = with_edges(spec, rng);
    const Bytes bytes = Writer(ring).element(from_integers(ring, a)).bytes();
    ASSERT_EQ(bytes.size(), 2u * spec.k());
    BigInt whole;
    for (size_t i = bytes.size(); i-- > 0;) whole = (whole << 8) + std::to_integer<int>(bytes[i]);
    ASSERT_EQ((whole >> 15 * spec.k()), a[15]);
    ASSERT_EQ(to_integers(Reader(ring, bytes).element()), a);
    EXPECT_THROW(Reader(ring, bytes).elements(2), FormatError);
    EXPECT_THROW(Reader(ring, bytes).finish(), FormatError);
    EXPECT_THROW(Reader(ring, Bytes(bytes.size(), std::byte{0xff})).element(), FormatError);
  }
}

TEST_P(RingTest, SamplesTheSameElementAsThePortableBackEnd) {
  for (const RingSpec& spec : specs(256)) {
    const Ring ring(spec, GetParam()), portable(spec, Backend::portable);
    Rng first = Rng::from_seed("same"), second = Rng::from_seed("same");
    ASSERT_TRUE(ring.coefficients(sample_uniform(ring, first)) ==
                portable.coefficients(sample_uniform(portable, second)))
        << label(spec);
  }
}

TEST(Coeffs, DecimalsEqualThoseOfBigInt) {
  Rng rng = Rng::from_seed("decimals");
  for (const int bits : {30, 31, 60, 61, 150, 300}) {
    Integers values = random_integers(16, BigInt(1) << bits, rng);
    std::ranges::copy(Integers{0, 1'000'000'000, (BigInt(1) << bits) - 1}, values.begin());
    const Coeffs coeffs(values, bits);
    for (size_t i = 0; i < values.size(); ++i) EXPECT_EQ(coeffs.decimal(i), values[i].to_string());
  }
}

TEST(RingSpec, RefusesWhatItCannotServe) {
  EXPECT_EQ(RingSpec::with_bits(512, 14).q(), 12289);
  for (const size_t n : {0, 8, 1000, 65536})
    EXPECT_THROW(RingSpec::with_bits(n, 30), InvalidArgument);
  EXPECT_THROW(RingSpec::with_bits(8192, 19), InvalidArgument);
  EXPECT_THROW(RingSpec::with_bits(1024, 141), InvalidArgument);
  const BigInt wide = *least_prime(16, 63);
  for (const Integers& primes : std::vector<Integers>{{}, {1}, {65}, {101}, {97, 97}, {97, wide}}) {
    EXPECT_THROW(RingSpec(16, primes), InvalidArgument);
  }
}

TEST(Ring, RefusesAnotherRingsElementAndAWrongLength) {
  const Ring small(RingSpec::with_bits(16, 20)), large(RingSpec::with_bits(32, 20));
  EXPECT_THROW(small.constant(1) + large.constant(1), InvalidArgument);
  EXPECT_THROW(small.constant(1) * large.constant(1), InvalidArgument);
  EXPECT_THROW(small.coefficients(large.constant(1)), InvalidArgument);
  EXPECT_THROW(small.element(SmallPoly(32)), InvalidArgument);
}

}  // namespace
}  // namespace abebench
