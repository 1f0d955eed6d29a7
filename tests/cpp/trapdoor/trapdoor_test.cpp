// The Fourier transform, the gadget and the trapdoor as algebra. preimage_test.cpp has the
// statistics.
#include "abebench/trapdoor/trapdoor.h"

#include <cmath>
#include <complex>

#include "abebench/core/error.h"
#include "abebench/ring/twiddles.h"
#include "abebench/sampling/uniform.h"
#include "support.h"

namespace abebench {
namespace {

class TrapdoorTest : public OnEachBackend {
 protected:
  TrapdoorParams make(const RingSpec& spec, TrapdoorParams::Literal literal) {
    return {std::make_shared<Ring>(spec, GetParam()), literal};
  }
  Rng rng = Rng::from_seed("trapdoor");
};
ON_EACH_BACKEND(TrapdoorTest);

// The least and the greatest prime of each field's widths, and products up to the limit.
std::vector<RingSpec> gadget_specs(size_t n) {
  std::vector<RingSpec> all;
  for (const int k : {24, 31, 50, 61, 91, 140}) {
    all.emplace_back(n, std::vector{*least_prime(n, k)});
    all.emplace_back(n, std::vector{*greatest_prime(n, k)});
  }
  all.emplace_back(n, std::vector{*least_prime(n, 20), *greatest_prime(n, 45)});
  std::vector<BigInt> primes;
  for (const int k : {58, 59, 60, 61, 62}) primes.push_back(*greatest_prime(n, k));
  all.emplace_back(n, primes);
  return all;
}

double deviation(std::span<const SmallPoly> blocks) {
  double squares = 0;
  for (const SmallPoly& block : blocks) {
    for (const double x : block) squares += x * x;
  }
  return std::sqrt(squares / blocks.size() / blocks[0].size());
}

// The library halves angles and uses a recurrence. This sums the series of exp(i pi k / n).
TEST(TwiddlesTest, FourierRootsAreCorrectlyRounded) {
  constexpr int kBits = 160;
  const BigInt digits = BigInt::parse("314159265358979323846264338327950288419716939937510");
  const BigInt pi = (digits << kBits) / BigInt::parse("1" + std::string(50, '0'));
  const auto is_nearest = [](double found, const BigInt& exact) {
    int exponent;
    const int64_t mantissa = std::ldexp(std::frexp(found, &exponent), 53);
    const int shift = kBits + exponent - 53;
    return (exact - (BigInt(mantissa) << shift)).bits() < shift;
  };
  const size_t n = RingSpec::kMaxDegree;
  const auto roots = complex_twiddles(n).forward;
  for (size_t node = 1; node < n / 2; ++node) {
    int64_t k = 0;
    for (size_t bit = 1; bit < n; bit *= 2) k = 2 * k + ((node + std::bit_floor(node)) / bit & 1);
    const BigInt angle = pi * k / n;
    BigInt sums[4], term = BigInt(1) << kBits;
    for (int i = 0; term != 0; term = (term * angle >> kBits) / ++i)
      sums[i % 4] = sums[i % 4] + term;
    ASSERT_TRUE(is_nearest(roots[node].real(), sums[0] - sums[2])) << node;
    ASSERT_TRUE(is_nearest(roots[node].imag(), sums[1] - sums[3])) << node;
  }
  for (size_t smaller = RingSpec::kMinDegree; smaller < n; smaller *= 2)
    EXPECT_EQ(complex_twiddles(smaller).forward, std::vector(&roots[0], &roots[smaller / 2]));
}

TEST_P(TrapdoorTest, FourierProductsAreExactUpToTheLargestWidth) {
  for (const size_t n : {16, 32, 64, 128, 256, 1024, 32768}) {
    const RingSpec spec = RingSpec::with_bits(n, 60);
    const Ring ring(spec, GetParam());
    const Fourier fourier(spec, GetParam());
    const SmallPoly a = Gaussian(4).sample(n, rng);
    const SmallPoly b = Gaussian(TrapdoorParams::kMaxSpread / 4 / std::sqrt(n)).sample(n, rng);
    SmallPoly adjoint = b;
    for (size_t i = 1; i < n; ++i) adjoint[i] = -b[n - i];

    Spectrum product = fourier.zero(), adjoint_product = fourier.zero();
    fourier.add_product(product, fourier.spectrum(a), fourier.spectrum(b));
    fourier.add_adjoint_product(adjoint_product, fourier.spectrum(a), fourier.spectrum(adjoint));
    const SmallPoly expected = ring.centred(ring.element(a) * ring.element(b));
    for (const Spectrum& spectrum : {product, adjoint_product}) {
      const RealPoly found = fourier.coefficients(spectrum);
      for (size_t i = 0; i < n; ++i) ASSERT_NEAR(found[i], expected[i], 0.125) << "n=" << n;
    }
  }
}

TEST_P(TrapdoorTest, GadgetSolvesForEveryModulusAndBase) {
  for (const RingSpec& spec : gadget_specs(64)) {
    const Ring ring(spec, GetParam());
    Integers edges = random_integers(64, spec.q(), rng);
    edges[0] = 0;
    edges[1] = spec.q() - 1;
    const Poly u = from_integers(ring, edges);
    for (const int bits : {1, 2, 7, 10, 23, 30}) {
      if (bits >= spec.k()) continue;
      const Gadget gadget(ring, int64_t{1} << bits, 4.57825);
      const auto z = gadget.sample(u, rng);
      ASSERT_TRUE(image(gadget.powers(), z) == u) << "k=" << spec.k() << " base 2^" << bits;
      EXPECT_NEAR(deviation(z) / gadget.width(), 1, 5 / std::sqrt(128.0 * z.size()));
    }
  }
}

TEST_P(TrapdoorTest, PreimagesSolveForEveryModulusAndEqualThePortableOnes) {
  for (const RingSpec& spec : gadget_specs(128)) {
    for (const int64_t base : {2, 1 << 10, 1 << 30}) {
      if (BigInt(base) > spec.q() || (base == 2 && spec.k() % 10 == 1)) continue;
      const auto sample = [&](Backend backend) {
        const TrapdoorParams params(std::make_shared<Ring>(spec, backend), {.base = base});
        Rng same = Rng::from_seed("same");
        const Trapdoor trapdoor = Trapdoor::generate(params, same);
        const Poly u = sample_uniform(params.ring(), same);
        const Preimage x = trapdoor.preimage(params, u, trapdoor.perturb(params, same), same);
        EXPECT_TRUE(image(trapdoor.A(), x) == u) << "k=" << spec.k() << " base " << base;
        EXPECT_NEAR(deviation(x) / params.sigma_s(), 1, 5 / std::sqrt(256.0 * x.size()));
        return x;
      };
      EXPECT_TRUE(sample(GetParam()) == sample(Backend::portable));
    }
  }
}

TEST_P(TrapdoorTest, APerturbationServesOnceAndOnlyItsOwnTrapdoor) {
  static_assert(!std::is_copy_constructible_v<Perturbation> &&
                !std::is_copy_assignable_v<Perturbation>);
  const auto params = make(RingSpec::with_bits(16, 24), {.base = 16});
  const Trapdoor mine = Trapdoor::generate(params, rng), other = Trapdoor::generate(params, rng);
  const Poly u = params.ring().constant(1);
  Perturbation first = mine.perturb(params, rng);
  Perturbation moved = std::move(first);
  EXPECT_THROW(mine.preimage(params, u, std::move(first), rng), InvalidArgument);
  EXPECT_THROW(other.preimage(params, u, std::move(moved), rng), InvalidArgument);
  EXPECT_NO_THROW(mine.preimage(params, u, std::move(moved), rng));
  EXPECT_THROW(mine.preimage(params, u, std::move(moved), rng), InvalidArgument);
}

// The largest singular value of (rho; upsilon), by evaluating at each root of x^n + 1.
double spectral_norm(const std::vector<SmallPoly>& rho, const std::vector<SmallPoly>& upsilon) {
  const size_t n = rho[0].size();
  double largest = 0;
  for (size_t root = 1; root < n; root += 2) {
    const auto at_root = [&](const SmallPoly& a) {
      std::complex<double> sum;
      for (size_t j = 0; j < n; ++j) sum += std::polar(1.0, M_PI * root * j / n) * double(a[j]);
      return sum;
    };
    double a = 0, d = 0;
    std::complex<double> b;
    for (size_t i = 0; i < rho.size(); ++i) {
      const auto r = at_root(rho[i]), u = at_root(upsilon[i]);
      a += std::norm(r);
      d += std::norm(u);
      b += r * std::conj(u);
    }
    largest = std::max(largest, (a + d) / 2 + std::sqrt((a - d) * (a - d) / 4 + std::norm(b)));
  }
  return std::sqrt(largest);
}

TEST_P(TrapdoorTest, IsDrawnAgainExactlyWhenTheCovarianceIsNotPositiveDefinite) {
  // At this sigma_s about half of all trapdoors are too long.
  const auto params = make(RingSpec::with_bits(16, 24), {.base = 256, .sigma_s = 62'000});
  const double limit = std::sqrt(std::pow(params.sigma_s() / params.gadget().width(), 2) - 1);
  int refused = 0;
  for (int i = 0; i < 100; ++i) {
    std::vector<SmallPoly> rho(3), upsilon(3);
    for (auto* half : {&rho, &upsilon}) {
      for (SmallPoly& block : *half) block = params.errors().sample(16, rng);
    }
    const double ratio = spectral_norm(rho, upsilon) / limit;
    const bool accepted = Covariance::of(params, rho, upsilon).has_value();
    refused += !accepted;
    EXPECT_TRUE(accepted ? ratio < 1 : ratio > 0.997) << ratio;
    const Trapdoor kept = Trapdoor::generate(params, rng);
    EXPECT_LT(spectral_norm(kept.rho(), kept.upsilon()), limit);
  }
  EXPECT_NEAR(refused, 50, 35);
  const auto hopeless = make(RingSpec::with_bits(64, 24), {.base = 256, .sigma_s = 75'000});
  EXPECT_THROW(Trapdoor::generate(hopeless, rng), InvalidArgument);
}

TEST_P(TrapdoorTest, RefusesBadAndForeignParameters) {
  const RingSpec spec = RingSpec::with_bits(16, 24);
  for (const TrapdoorParams::Literal& literal :
       std::vector<TrapdoorParams::Literal>{{.base = 1},
                                            {.base = 6},
                                            {.base = -2},
                                            {.base = 1 << 24},
                                            {.sigma = 1.9},
                                            {.sigma = NAN},
                                            {.sigma_s = 100},
                                            {.sigma_s = 0x1p46},
                                            {.sigma_s = NAN}}) {
    EXPECT_THROW(make(spec, literal), InvalidArgument);
  }
  const auto ring = std::make_shared<Ring>(spec, GetParam());
  const TrapdoorParams params(ring, {}), wider(ring, {.sigma_s = 1e6});
  const Trapdoor trapdoor = Trapdoor::generate(params, rng);
  EXPECT_THROW(trapdoor.perturb(wider, rng), InvalidArgument);
  EXPECT_THROW(trapdoor.perturb(make(spec, {}), rng), InvalidArgument);
}

}  // namespace
}  // namespace abebench
