// The distribution of preimages. A wrong sampler passes every round trip and leaks the trapdoor, so
// these tests are the evidence. All back ends give the same samples, so one of them is enough.
#include <algorithm>
#include <cmath>
#include <functional>

#include "abebench/sampling/uniform.h"
#include "abebench/trapdoor/trapdoor.h"
#include "support.h"

namespace abebench {
namespace {

constexpr size_t n = 16;

using Reals = std::array<double, n>;

// The sum of a[i] b[i] by the schoolbook, which is exact at these sizes.
Reals product(std::span<const SmallPoly> a, std::span<const SmallPoly> b) {
  std::array<double, 2 * n> wide{};
  for (size_t t = 0; t < a.size(); ++t) {
    Reals factor;
    std::ranges::copy(b[t], factor.begin());
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j < n; ++j) wide[i + j] += a[t][i] * factor[j];
    }
  }
  Reals result;
  for (size_t i = 0; i < n; ++i) result[i] = wide[i] - wide[n + i];
  return result;
}

// Terms that should average zero, and how many standard errors their mean is from it.
class Score {
 public:
  void add(double term) {
    sum_ += term;
    squares_ += term * term;
    ++count_;
  }
  double value() const { return std::abs(sum_) / std::sqrt(squares_ - sum_ * sum_ / count_); }

 private:
  double sum_ = 0, squares_ = 0, count_ = 0;
};

double worst(const std::vector<Score>& scores) {
  return std::ranges::max(scores, {}, &Score::value).value();
}

// Each block's mean and variance, and its covariance with the next block.
struct Moments {
  Moments(size_t blocks, double sigma)
      : mean(blocks), variance(blocks), neighbours(blocks), sigma(sigma) {}

  void add(const std::vector<SmallPoly>& x) {
    for (size_t i = 0; i < x.size(); ++i) {
      const SmallPoly& next = x[(i + 1) % x.size()];
      double sum = 0, squares = 0, products = 0;
      for (size_t j = 0; j < x[i].size(); ++j) {
        const double value = x[i][j];
        sum += value;
        squares += value * value - sigma * sigma;
        products += value * next[j];
      }
      mean[i].add(sum);
      variance[i].add(squares);
      neighbours[i].add(products);
    }
  }

  std::vector<Score> mean, variance, neighbours;
  double sigma;
};

struct Deviations {
  double mean, variance;
  double cross;  // Between the first two blocks and T times the rest.
  double shape;  // Of the first two blocks' own covariance, along T T^T.
};

class PreimageStatistics : public testing::Test {
 protected:
  void use(int k, TrapdoorParams::Literal literal) {
    trapdoor.reset();
    params.emplace(std::make_shared<Ring>(RingSpec::with_bits(n, k)), literal);
    trapdoor = Trapdoor::generate(*params, rng);
  }

  Deviations examine(size_t count, const std::function<Preimage(const Poly&)>& sample) {
    const auto& rho = trapdoor->rho();
    const auto& upsilon = trapdoor->upsilon();
    // T T^T without its diagonal: a spherical pair of blocks is not correlated with it.
    std::array<std::array<SmallPoly, 2>, 2> gram;
    for (size_t i = 0; i < 4; ++i) {
      std::vector<SmallPoly> adjoints = i % 2 ? upsilon : rho;
      for (SmallPoly& a : adjoints) {
        std::reverse(a.begin() + 1, a.end());
        std::transform(a.begin() + 1, a.end(), a.begin() + 1, std::negate());
      }
      SmallPoly& entry = gram[i / 2][i % 2] = SmallPoly(n);
      std::ranges::copy(product(i / 2 ? upsilon : rho, adjoints), entry.begin());
      if (i / 2 == i % 2) entry[0] = 0;
    }

    Moments moments(params->m(), params->sigma_s());
    Score cross, shape;
    for (size_t i = 0; i < count; ++i) {
      const Poly u = sample_uniform(params->ring(), rng);
      const Preimage x = sample(u);
      if (i % 1000 == 0) {
        EXPECT_TRUE(image(trapdoor->A(), x) == u);
      }
      const auto top = std::span(x).first(2), rest = std::span(x).subspan(2);
      const auto along = [&](const Reals& first, const Reals& second) {
        double sum = 0;
        for (size_t j = 0; j < n; ++j) sum += x[0][j] * first[j] + x[1][j] * second[j];
        return sum;
      };
      moments.add(x);
      cross.add(along(product(rho, rest), product(upsilon, rest)));
      shape.add(along(product(gram[0], top), product(gram[1], top)));
    }
    const Deviations found{worst(moments.mean), worst(moments.variance), cross.value(),
                           shape.value()};
    std::printf("standard errors: mean %.1f, variance %.1f, cross %.1f, shape %.1f\n", found.mean,
                found.variance, found.cross, found.shape);
    return found;
  }

  void expect_spherical(size_t count) {
    const Deviations found = examine(count, [&](const Poly& u) {
      return trapdoor->preimage(*params, u, trapdoor->perturb(*params, rng), rng);
    });
    EXPECT_LT(found.mean, kLimit);
    EXPECT_LT(found.variance, kLimit);
    EXPECT_LT(found.cross, kLimit);
    EXPECT_LT(found.shape, kLimit);
  }

  // Algorithm 2 with a perturbation of the test's choosing.
  Preimage complete(const Poly& u, Preimage x) {
    const auto z = params->gadget().sample(u - image(trapdoor->A(), x), rng);
    const std::array top = {product(trapdoor->rho(), z), product(trapdoor->upsilon(), z)};
    for (size_t i = 0; i < x.size(); ++i) {
      for (size_t j = 0; j < n; ++j)
        x[i][j] += i < 2 ? static_cast<int64_t>(top[i][j]) : z[i - 2][j];
    }
    return x;
  }

  // The width that tops a block up to sigma_s, given this row of (T; I).
  Gaussian filler(std::span<const SmallPoly> row) {
    double weight = row.empty();
    for (const SmallPoly& a : row) weight += params->ring().squared_norm(a, 1000);
    return Gaussian(
        std::sqrt(std::pow(params->sigma_s(), 2) - std::pow(params->gadget().width(), 2) * weight));
  }

  static constexpr size_t kSignatures = 400'000;
  Rng rng = Rng::from_seed("preimages");
  std::optional<TrapdoorParams> params;
  std::optional<Trapdoor> trapdoor;
};

TEST_F(PreimageStatistics, TheSamplerIsSpherical) {
  use(24, {.base = 64});
  expect_spherical(kSignatures);
}

TEST_F(PreimageStatistics, AlsoAtBaseTwoAndAtTheWidestBaseAndPrime) {
  use(14, {.base = 2});
  expect_spherical(kSignatures);
  use(140, {.base = 1 << 30});
  expect_spherical(kSignatures / 2);
}

// Here the Schur complement is nearly singular, and any slip in its factor shows most.
TEST_F(PreimageStatistics, AlsoWithBarelyEnoughRoomForTheTrapdoor) {
  use(24, {.base = 256, .sigma_s = 55'000});
  expect_spherical(kSignatures);
}

TEST_F(PreimageStatistics, ASphericalPerturbationPassesTheVariancesAndFailsTheCrossCovariance) {
  use(24, {.base = 64});
  const Gaussian first = filler(trapdoor->rho()), second = filler(trapdoor->upsilon()),
                 rest = filler({});
  const Deviations found = examine(kSignatures, [&](const Poly& u) {
    Preimage p = {first.sample(n, rng), second.sample(n, rng)};
    while (p.size() < params->m()) p.push_back(rest.sample(n, rng));
    return complete(u, p);
  });
  EXPECT_LT(found.mean, kLimit);
  EXPECT_LT(found.variance, kLimit);
  EXPECT_GT(found.cross, kLimit);
  EXPECT_GT(found.shape, kLimit);
}

TEST_F(PreimageStatistics, NoPerturbationFailsBoth) {
  use(24, {.base = 64});
  const Deviations found = examine(
      1000, [&](const Poly& u) { return complete(u, Preimage(params->m(), SmallPoly(n, 0))); });
  EXPECT_GT(found.variance, kLimit);
  EXPECT_GT(found.cross, kLimit);
}

// The perturbation would drown a fault here. A fixed target shows what a random one averages out.
TEST(GadgetStatistics, SolutionsAreSphericalWhateverTheTarget) {
  Rng rng = Rng::from_seed("gadget");
  for (const auto& [k, base] : {std::pair{17, 2}, {17, 4}, {25, 8}, {31, 1 << 10}, {61, 1 << 30}}) {
    for (const BigInt& q : {*least_prime(1024, k), *greatest_prime(1024, k)}) {
      const Ring ring(RingSpec(1024, {q}));
      const Gadget gadget(ring, base, 4.57825);
      for (const BigInt& target : {BigInt(0), q / 3, q - 1}) {
        const Poly u = from_integers(ring, Integers(1024, target));
        Moments moments(gadget.size(), gadget.width());
        for (int i = 0; i < 300; ++i) moments.add(gadget.sample(u, rng));
        EXPECT_LT(worst(moments.mean), kLimit) << k << " " << base;
        EXPECT_LT(worst(moments.variance), kLimit) << k << " " << base;
        EXPECT_LT(worst(moments.neighbours), kLimit) << k << " " << base;
      }
    }
  }
}

}  // namespace
}  // namespace abebench
