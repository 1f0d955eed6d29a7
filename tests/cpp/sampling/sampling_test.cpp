#include <algorithm>
#include <cmath>

#include "abebench/core/error.h"
#include "abebench/sampling/gaussian.h"
#include "abebench/sampling/uniform.h"
#include "support.h"

namespace abebench {
namespace {

constexpr size_t kDraws = 1 << 18;

// Pearson's statistic as a standard normal, by Wilson and Hilferty's cube root.
double chi_square_score(const std::vector<double>& observed, const std::vector<double>& expected) {
  double statistic = 0;
  for (size_t i = 0; i < observed.size(); ++i) {
    statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
  }
  const double freedom = observed.size() - 1, spread = 2 / (9 * freedom);
  return (std::cbrt(statistic / freedom) - 1 + spread) / std::sqrt(spread);
}

template <class Bin>
double uniformity_score(size_t count, size_t bins, Bin bin) {
  std::vector<double> observed(bins);
  for (size_t i = 0; i < count; ++i) ++observed.at(bin(i));
  return chi_square_score(observed, std::vector(bins, static_cast<double>(count) / bins));
}

// P(x < edge): summed exactly for a narrow Gaussian, and from the normal curve for a wide one.
double below(int64_t edge, double sigma, double centre = 0) {
  if (sigma > 1000) return std::erfc((0.5 + centre - edge) / sigma / std::sqrt(2.0)) / 2;
  double part = 0, total = 0;
  for (int64_t x = -12 * sigma - 2; x <= 12 * sigma + 2; ++x) {
    const double weight = std::exp(-(x - centre) * (x - centre) / (2 * sigma * sigma));
    total += weight;
    if (x < edge) part += weight;
  }
  return part / total;
}

// The fit to the whole shape, in bins of up to sigma / 8 out to 3.5 sigma, and two tails.
double shape_score(const SmallPoly& samples, double sigma, double centre = 0) {
  const int64_t width = std::max(sigma / 8, 1.0), half = std::max(3.5 * sigma / width, 1.0);
  std::vector<int64_t> edges;
  for (int64_t i = -half; i <= half + 1; ++i) edges.push_back(i * width);
  std::vector<double> observed(edges.size() + 1), expected;
  for (const int64_t x : samples) ++observed[std::ranges::upper_bound(edges, x) - edges.begin()];
  double previous = 0;
  for (const int64_t edge : edges) {
    expected.push_back((below(edge, sigma, centre) - previous) * samples.size());
    previous = below(edge, sigma, centre);
  }
  expected.push_back((1 - previous) * samples.size());
  return chi_square_score(observed, expected);
}

class GaussianTest : public OnEachBackend {
 protected:
  SmallPoly draw(double sigma) { return Gaussian(sigma, GetParam()).sample(kDraws, rng); }
  Rng rng = Rng::from_seed("gaussian");
};
ON_EACH_BACKEND(GaussianTest);

// The least sigma, the papers', both sides of each limit in the sampler, and the largest.
const std::vector<double> kSigmas = {0.5,    1,     3,     3.001,     4,      4.57825, 17,
                                     17.001, 12288, 12289, 936634.05, 0x1p46, 0x1p48};

TEST_P(GaussianTest, HasTheRightShape) {
  for (const double sigma : kSigmas) EXPECT_LT(shape_score(draw(sigma), sigma), kLimit) << sigma;
}

TEST_P(GaussianTest, HasTheRightMomentsAndIndependentNeighbours) {
  for (const double sigma : kSigmas) {
    if (sigma < 1) continue;  // There the variance is not sigma^2.
    const SmallPoly samples = draw(sigma);
    double mean = 0, square = 0, fourth = 0, neighbours = 0, last = 0;
    for (const int64_t sample : samples) {
      const double x = sample / sigma;
      mean += x;
      square += x * x - 1;
      fourth += x * x * x * x - 3;
      neighbours += x * std::exchange(last, x);
    }
    EXPECT_LT(std::abs(mean), kLimit * std::sqrt(kDraws)) << sigma;
    EXPECT_LT(std::abs(square), kLimit * std::sqrt(2.0 * kDraws)) << sigma;
    EXPECT_LT(std::abs(fourth), kLimit * std::sqrt(96.0 * kDraws)) << sigma;
    EXPECT_LT(std::abs(neighbours), kLimit * std::sqrt(kDraws)) << sigma;
  }
}

// Neighbours get different centres, so that a retry which mixed them up would show.
TEST_P(GaussianTest, HasTheRightShapeAroundAnyCentre) {
  constexpr std::array<std::pair<int64_t, double>, 4> kCentres = {
      {{0, 0.5}, {-7, 0.01}, {1000, 0.83}, {-(int64_t{1} << 49), 0.25}}};
  for (const double sigma : {0.5, 1.5, 3.0, 4.57825, 17.001, 12289.0, 0x1p48}) {
    RealPoly centres(kDraws);
    for (size_t i = 0; i < kDraws; ++i) centres[i] = kCentres[i % 4].first + kCentres[i % 4].second;
    const SmallPoly all = Gaussian(sigma, GetParam()).sample(centres, rng);
    for (size_t part = 0; const auto& [whole, fraction] : kCentres) {
      SmallPoly samples(kDraws / 4);
      for (size_t i = 0; i < samples.size(); ++i) samples[i] = all[4 * i + part] - whole;
      EXPECT_LT(shape_score(samples, sigma, fraction), kLimit) << sigma << " around " << fraction;
      if (sigma < 5) {
        EXPECT_GT(shape_score(samples, sigma, fraction + 0.3), kLimit) << sigma;
      }
      ++part;
    }
  }
}

// No number of draws shows 2^-48. So the least word that rejects a candidate is found by bisection,
// and compared with the candidate's odds in extended precision.
TEST_P(GaussianTest, AcceptsWithTheStatedPrecision) {
  const auto attempt = ABEBENCH_KERNEL(GetParam(), gaussian_kernels)().attempt;
  for (const auto& [narrow, shift] :
       {std::pair{0.5, 0}, {2.289125, 1}, {1.51, 12}, {2.9, 30}, {16, 44}}) {
    const long double sigma = std::ldexp(narrow, shift);
    const auto tail = gaussian_tail_table(narrow, Support::naturals);
    const Proposal proposal{tail, shift, static_cast<double>(M_LOG2El / (2 * sigma * sigma))};
    for (size_t y = 0; y < tail.size(); ++y) {
      SmallPoly random(40), out(16), candidate(16);
      RealPoly centres(16);
      rng.fill(random.bytes());
      for (size_t i = 0; i < 16; ++i) {
        centres[i] = random[i] * 0x1p-60;
        random[i] = tail[y] | (i % 2 ? INT64_MIN : 0);
        random[16 + i] &= 0xfff;
      }
      attempt(candidate, centres.data(), random.data(), proposal);
      for (int bit = 63; bit >= 12; --bit) {
        for (size_t i = 16; i < 32; ++i) random[i] ^= uint64_t{1} << bit;
        attempt(out, centres.data(), random.data(), proposal);
        for (size_t i = 0; i < 16; ++i)
          random[16 + i] ^= uint64_t{out[i] == Proposal::kRejected} << bit;
      }
      for (size_t i = 0; i < 16; ++i) {
        const long double distance = std::abs(candidate[i] - static_cast<long double>(centres[i]));
        const long double coarse = std::ldexp(y, shift);
        const long double odds =
            std::exp((coarse - distance) * (coarse + distance) / (2 * sigma * sigma));
        const long double found = ((static_cast<uint64_t>(random[16 + i]) >> 12) + 1) * 0x1p-52L;
        ASSERT_LT(std::abs(found - odds), 0x1p-50L) << sigma << " at " << y;
      }
    }
  }
}

// Low bits that were not uniform would leave a comb that wide bins cannot see.
TEST_P(GaussianTest, WideOnesHaveUniformLowBits) {
  for (const double sigma : {69.0, 1000.0, 0x1p48}) {
    const SmallPoly samples = draw(sigma);
    EXPECT_LT(uniformity_score(kDraws, 64, [&](size_t i) { return samples[i] & 63; }), kLimit);
  }
}

TEST_P(GaussianTest, TheShapeTestRejectsWrongSamplers) {
  EXPECT_GT(shape_score(draw(3.92), 4), kLimit);
  SmallPoly clipped = draw(4), biased = draw(4);
  for (int64_t& x : clipped) x = std::clamp<int64_t>(x, -12, 12);
  for (size_t i = 0; i < kDraws; i += 32) biased[i] = std::abs(biased[i]);
  EXPECT_GT(shape_score(clipped, 4), kLimit);
  EXPECT_GT(shape_score(biased, 4), kLimit);
}

TEST_P(GaussianTest, EqualsThePortableBackEnd) {
  for (const double sigma : kSigmas) {
    Rng first = Rng::from_seed("same"), second = Rng::from_seed("same");
    EXPECT_TRUE(Gaussian(sigma, GetParam()).sample(1040, first) ==
                Gaussian(sigma, Backend::portable).sample(1040, second));
    RealPoly centres(1040);
    for (size_t i = 0; i < 1040; ++i) centres[i] = 0.37 * i - 100;
    EXPECT_TRUE(Gaussian(sigma, GetParam()).sample(centres, first) ==
                Gaussian(sigma, Backend::portable).sample(centres, second));
  }
}

// No number of draws reaches the far tail, so each threshold is tried from both sides.
TEST_P(GaussianTest, ReadsEveryEntryOfTheTable) {
  const auto widest = gaussian_tail_table(Gaussian::kWidestTable);
  ASSERT_LE(widest.size(), kLongestTail);
  for (size_t size = 1; size <= widest.size(); ++size) {
    const auto table = std::span(widest).last(size);
    for (const int64_t entry : table) {
      SmallPoly words(16);
      for (size_t w = 0; w < 16; ++w) words[w] = (entry - w % 2) | (w & 2 ? INT64_MIN : 0);
      ABEBENCH_KERNEL(GetParam(), gaussian_kernels)().look_up(words, table);
      for (int w = 0; w < 16; ++w) {
        const auto above =
            std::ranges::count_if(table, [&](int64_t x) { return x > entry - w % 2; });
        ASSERT_EQ(words[w], w & 2 ? -above : above) << size;
      }
    }
  }
}

TEST(Gaussian, TableMatchesFloatingPointAndReachesPastEightSigma) {
  for (const double sigma : {0.5, 4.0, 6.6, 17.0}) {
    const auto table = gaussian_tail_table(sigma);
    EXPECT_GE(table.size(), 8 * sigma);
    for (size_t i = 0; i < table.size(); ++i) {
      const double expected = 0x1p64 * below(-int64_t(i), sigma);
      EXPECT_NEAR(table[i], expected, 0.51 + expected * 1e-12) << sigma << " at " << i;
    }
  }
}

TEST(Gaussian, RefusesWidthsAndCentresOutsideItsRange) {
  for (const double sigma : {0.49, -4.0, 0x1.1p48, double{NAN}}) {
    EXPECT_THROW(Gaussian{sigma}, InvalidArgument);
  }
  Rng rng = Rng::from_seed("centres");
  for (const double centre : {-0x1.1p50, double{INFINITY}, double{NAN}}) {
    EXPECT_THROW(Gaussian(4).sample(RealPoly(16, centre), rng), InvalidArgument);
  }
}

TEST(Uniform, SmallValuesAreUniform) {
  Rng rng = Rng::from_seed("uniform");
  for (const uint64_t bound : {2ULL, 3ULL, 257ULL, 3ULL << 30, 1ULL << 32}) {
    const SmallPoly values = sample_below(kDraws, bound, rng);
    const size_t bins = bound < 1000 ? bound : 64;
    EXPECT_LT(uniformity_score(kDraws, bins, [&](size_t i) { return values[i] * bins / bound; }),
              kLimit);
  }
}

// The slots are what is drawn, and a transform would hide their bias. This reads them back.
TEST(Uniform, SlotsAreUniformInTheirHighAndLowBits) {
  Rng rng = Rng::from_seed("uniform");
  constexpr size_t n = 8192;
  for (const int k : {20, 30, 31, 60, 62, 91, 140}) {
    for (const BigInt& q : {*least_prime(n, k), *greatest_prime(n, k)}) {
      const Ring ring(RingSpec(n, {q}));
      Poly element = sample_uniform(ring, rng);
      ring.forward_transform(element);
      const Integers slots = to_integers(element);
      EXPECT_LT(uniformity_score(n, 32, [&](size_t i) { return (slots[i] * 32 / q).word(); }),
                kLimit);
      EXPECT_LT(uniformity_score(n, 32, [&](size_t i) { return slots[i].word(0, 5); }), kLimit);
    }
  }
}

}  // namespace
}  // namespace abebench
