// A trapdoor T = (rho; upsilon) in the Fourier domain, and the perturbations that hide it.
//
// A preimage is p + (T; I) z, with z of width a. For it to be spherical, p needs the covariance
// sigma_s^2 I - a^2 (T; I)(T; I)^T. As in Genise and Micciancio's sampler, the lower blocks of p
// are drawn first, and are spherical. Given them, the upper two have a mean proportional to T times
// the lower ones, and their covariance is the Schur complement: a 2 x 2 matrix in each Fourier
// slot. Where their sampler recurses on that, this one applies its Cholesky factor and rounds,
// after Peikert ("An Efficient and Parallel Gaussian Sampler for Lattices", 2010). The distribution
// is the same, and every step can be vectorised.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "abebench/trapdoor/params.h"

namespace abebench {

class Covariance {
 public:
  // Empty unless the covariance is positive definite.
  static std::optional<Covariance> of(const TrapdoorParams& params, std::span<const SmallPoly> rho,
                                      std::span<const SmallPoly> upsilon);

  // The m blocks of a perturbation.
  std::vector<SmallPoly> sample(const TrapdoorParams& params, const Draws& draws) const;
  std::vector<SmallPoly> sample(const TrapdoorParams& params, Rng& rng) const {
    return sample(params, Draws(rng));
  }
  // T z.
  std::array<RealPoly, 2> apply(const Fourier& fourier, std::span<const SmallPoly> z) const;
  std::array<RealPoly, 2> apply(const Fourier& fourier, std::span<const SmallPoly> z,
                                const Draws& draws) const;

 private:
  struct Image;

  Image image(const Fourier& fourier, std::span<const SmallPoly> z, Part blocks) const;
  explicit Covariance(const Spectrum& zero) : first_(zero), cross_(zero), second_(zero) {}
  bool factorise(const TrapdoorParams& params);

  std::vector<Spectrum> rho_, upsilon_;
  // The lower triangle of T T^T at first, and then of the factor that is applied to the seeds.
  Spectrum first_, cross_, second_;
};

}  // namespace abebench
