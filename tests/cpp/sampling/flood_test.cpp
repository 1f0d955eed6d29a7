#include "abebench/sampling/flood.h"

#include <cmath>

#include "abebench/core/error.h"
#include "support.h"

namespace abebench {
namespace {

using FloodTest = OnEachBackend;
ON_EACH_BACKEND(FloodTest);

RingSpec flood_ring(size_t n, int primes) {
  std::vector<BigInt> factors;
  for (int i = 0; i < primes; ++i) factors.push_back(*least_prime(n, 50 - i));
  return {n, factors};
}

// The definition, in whole integers. It reads the stream as docs/reencryption.md says.
std::vector<BigInt> plain_flood(const Ring& ring, int bits, const SmallPoly& small, Rng& rng) {
  const size_t n = ring.n();
  const int step = bits - 4;
  const SmallPoly g = Gaussian(16, Backend::portable).sample(n, rng);
  std::vector<BigInt> values;
  for (size_t i = 0; i < n; ++i) values.push_back(BigInt(g[i]) * (BigInt(1) << step) + small[i]);
  Buffer<uint32_t> words(2 * n);
  for (int low = 0; low < step; low += 30) {
    rng.fill(words.bytes());
    const int64_t limit = int64_t{1} << std::min(30, step - low);
    for (size_t i = 0; i < n; ++i)
      values[i] = values[i] + BigInt(words[i] % limit - words[n + i] % limit) * (BigInt(1) << low);
  }
  for (BigInt& value : values) value = value % ring.q();
  return values;
}

TEST_P(FloodTest, IsItsDefinitionAtEveryWidth) {
  for (const RingSpec& spec : {RingSpec::with_bits(16, 30), RingSpec::with_bits(16, 140),
                               flood_ring(16, 2), flood_ring(16, 6)}) {
    const Ring ring(spec, GetParam());
    SmallPoly small(16);
    for (size_t i = 0; i < 16; ++i) small[i] = i % 2 ? 1023 : -1023;
    for (int bits = Flood::kMinBits; bits <= ring.k() - Flood::kSpareBits; ++bits) {
      Rng ours(hash("flood", "seed"), bits), plain(hash("flood", "seed"), bits);
      EXPECT_TRUE(ring.coefficients(Flood(ring, bits).sample_plus(small, ours)) ==
                  Coeffs(plain_flood(ring, bits, small, plain), ring.k()))
          << "k=" << ring.k() << " bits=" << bits;
    }
  }
}

TEST(Flood, RefusesAWidthThatTheRingCannotHold) {
  const Ring ring(RingSpec::with_bits(16, 30));
  EXPECT_THROW(Flood(ring, 25), InvalidArgument);
  EXPECT_THROW(Flood(ring, 7), InvalidArgument);
}

// 2^63 P(g = i), for i from 0 to one past the table's end.
std::vector<double> coarse_weights() {
  std::vector<int64_t> tail = gaussian_tail_table(1 << Flood::kTableBits);
  std::vector<double> weights = {static_cast<double>(INT64_MAX - tail[0] + 1)};
  tail.push_back(0);
  for (size_t i = 1; i < tail.size(); ++i) weights.push_back((tail[i - 1] - tail[i]) / 2.0);
  weights.push_back(0);
  return weights;
}

// What the claim of security rests on. A straight piece from p to p' adds (p' - p) ln(p' / p) to
// the Fisher information, and one that ends at zero adds at most p (4 + ln K).
TEST(Flood, HidesAShiftAsWellAsATrueGaussian) {
  const auto p = coarse_weights();
  double information = 0;
  for (size_t i = 0; i + 1 < p.size(); ++i) {
    const double high = std::max(p[i], p[i + 1]), low = std::min(p[i], p[i + 1]);
    information += (high - low) * (low > 0 ? std::log1p((high - low) / low) : 4 + 300 * M_LN2);
  }
  EXPECT_NEAR(2 * information / 0x1p63 * 16 * 16, 1, 0x1p-40);
  EXPECT_LT(p.size(), 9.5 * 16);  // The largest sample.
}

TEST(Flood, HasTheHistogramOfTheTableJoinedByLines) {
  constexpr int kBits = 8, kStep = 16, kRounds = 256;
  const Ring ring(RingSpec::with_bits(4096, 30));
  const Flood flood(ring, kBits);
  Rng rng = Rng::from_seed("histogram");
  std::map<int64_t, double> seen;
  for (int i = 0; i < kRounds; ++i) {
    for (const int64_t x : ring.centred(flood.sample_plus(SmallPoly(4096, 0), rng))) ++seen[x];
  }
  const auto p = coarse_weights();
  double chi_squared = 0, cells = 0;
  for (int x = -3 << kBits; x <= 3 << kBits; ++x, ++cells) {
    const int i = std::abs(x) / kStep, beyond = std::abs(x) % kStep;
    const double expected =
        (p[i] * (kStep - beyond) + p[i + 1] * beyond) / (kStep * kStep) / 0x1p63 * 4096 * kRounds;
    chi_squared += (seen[x] - expected) * (seen[x] - expected) / expected;
  }
  EXPECT_NEAR(chi_squared, cells, 5 * std::sqrt(2 * cells));
}

}  // namespace
}  // namespace abebench
