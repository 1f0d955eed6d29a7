#include "abebench/trapdoor/covariance.h"

#include <cmath>

namespace abebench {
namespace {

double square(double x) { return x * x; }

// Given the lower blocks p of a perturbation, its upper two have the mean pull * T p.
double pull(const TrapdoorParams& params) {
  return -square(params.gadget().width() / params.lower().sigma());
}

}  // namespace

std::optional<Covariance> Covariance::of(const TrapdoorParams& params,
                                         std::span<const SmallPoly> rho,
                                         std::span<const SmallPoly> upsilon) {
  const Fourier& fourier = params.fourier();
  Covariance c(fourier.zero());
  for (size_t i = 0; i < rho.size(); ++i) {
    const Spectrum& r = c.rho_.emplace_back(fourier.spectrum(rho[i]));
    const Spectrum& u = c.upsilon_.emplace_back(fourier.spectrum(upsilon[i]));
    fourier.add_adjoint_product(c.first_, r, r);
    fourier.add_adjoint_product(c.cross_, u, r);
    fourier.add_adjoint_product(c.second_, u, u);
  }
  if (!c.factorise(params)) return std::nullopt;
  return c;
}

// Cholesky's method in each slot. The Schur complement is sigma_s^2 (I + pull T T^T). The final
// rounding adds its own variance, so that is subtracted, and the rest is divided by the seeds'.
bool Covariance::factorise(const TrapdoorParams& params) {
  const double unit = square(params.seeds().sigma()), whole = square(params.sigma_s());
  const double diagonal = (whole - square(params.rounding().sigma())) / unit;
  const double weight = whole * pull(params) / unit;
  double *first = first_.re(), *second = second_.re(), *re = cross_.re(), *im = cross_.im();
  const size_t slots = first_.slots();
  for (size_t j = 0; j < slots; ++j) {
    first[j] = std::sqrt(diagonal + weight * first[j]);
    const double scale = weight / first[j];
    re[j] *= scale;
    im[j] *= scale;
    second[j] = std::sqrt(diagonal + weight * second[j] - square(re[j]) - square(im[j]));
  }
  // A negative pivot in either row leaves a NaN here.
  bool positive = true;
  for (size_t j = 0; j < slots; ++j) positive &= second[j] > 0;
  return revealed(positive);
}

// The two spectra of T z, or of the terms that some of its blocks give.
struct Covariance::Image {
  void operator+=(const Image& other) {
    for (size_t j = 0; j < 2 * first.slots(); ++j) {
      first.re()[j] += other.first.re()[j];
      second.re()[j] += other.second.re()[j];
    }
  }
  std::array<RealPoly, 2> coefficients(const Fourier& fourier) && {
    return {fourier.coefficients(std::move(first)), fourier.coefficients(std::move(second))};
  }

  Spectrum first, second;
};

Covariance::Image Covariance::image(const Fourier& fourier, std::span<const SmallPoly> z,
                                    Part blocks) const {
  Image sum{fourier.zero(), fourier.zero()};
  for (size_t i = blocks.first; i < blocks.first + blocks.size; ++i) {
    const Spectrum block = fourier.spectrum(z[i]);
    fourier.add_product(sum.first, rho_.at(i), block);
    fourier.add_product(sum.second, upsilon_.at(i), block);
  }
  return sum;
}

std::array<RealPoly, 2> Covariance::apply(const Fourier& fourier,
                                          std::span<const SmallPoly> z) const {
  return image(fourier, z, Part(z.size(), 1, 0)).coefficients(fourier);
}

std::array<RealPoly, 2> Covariance::apply(const Fourier& fourier, std::span<const SmallPoly> z,
                                          const Draws& draws) const {
  return draws.sum(z.size(), [&](Part blocks) { return image(fourier, z, blocks); })
      .coefficients(fourier);
}

std::vector<SmallPoly> Covariance::sample(const TrapdoorParams& params, const Draws& draws) const {
  const Fourier& fourier = params.fourier();
  const size_t n = params.ring().n();
  std::vector<SmallPoly> p(params.m());
  draws.each(p.size() - 2,
             [&](size_t i, Rng& stream) { p[i + 2] = params.lower().sample(n, stream); });

  Rng& rng = draws.rng();
  const Spectrum x = fourier.spectrum(params.seeds().sample(n, rng));
  const Spectrum y = fourier.spectrum(params.seeds().sample(n, rng));
  std::array shaped = {fourier.zero(), fourier.zero()};
  fourier.add_product(shaped[0], first_, x);
  fourier.add_product(shaped[1], cross_, x);
  fourier.add_product(shaped[1], second_, y);

  const auto pulled = apply(fourier, std::span(p).subspan(2), draws);
  const double factor = pull(params);
  for (size_t i = 0; i < 2; ++i) {
    RealPoly centres = fourier.coefficients(std::move(shaped[i]));
    for (size_t j = 0; j < n; ++j) centres[j] += factor * pulled[i][j];
    p[i] = params.rounding().sample(centres, rng);
  }
  return p;
}

}  // namespace abebench
