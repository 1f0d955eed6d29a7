// The discrete Gaussian over the integers: P(x) ~ exp(-(x - centre)^2 / (2 sigma^2)).
//
// Around zero, a sigma of up to kWidestTable searches a table of 63-bit tail probabilities. A
// sample is then within 2^-56 of the true distribution, in statistical distance.
//
// Any other centre or width is drawn by rejection, after Ducas, Durmus, Lepoint and Lyubashevsky
// ("Lattice Signatures and Bimodal Gaussians", 2013): high bits from a narrow table, uniform low
// bits, and one exponential to accept by. A sample is then within 2^-48, whatever the width.
//
// All back ends give the same samples. The running time shows only which attempts were rejected.
// From sigma = 1.5 up, the odds of that are the same for every centre, to within 2^-48.
#pragma once

#include <cstdint>
#include <vector>

#include "abebench/core/backend.h"
#include "abebench/core/rng.h"
#include "abebench/ring/coeffs.h"
#include "abebench/sampling/kernels.h"

namespace abebench {

class Gaussian {
 public:
  static constexpr double kMinSigma = 0.5, kWidestTable = 17, kMaxSigma = 0x1p48;
  static constexpr double kMaxCentre = 0x1p50;

  // Throws InvalidArgument outside [kMinSigma, kMaxSigma].
  explicit Gaussian(double sigma, Backend backend = best_backend());

  double sigma() const { return sigma_; }
  size_t table_bytes() const { return (centred_.size() + coarse_.size()) * sizeof(int64_t); }

  // n samples around zero, or one around each centre. Throws InvalidArgument unless their number is
  // a multiple of 16 and no centre is past kMaxCentre.
  SmallPoly sample(size_t n, Rng& rng) const;
  SmallPoly sample(const RealPoly& centres, Rng& rng) const;

 private:
  void attempt(std::span<int64_t> out, const double* centres, Rng& rng) const;

  double sigma_;
  GaussianKernels kernels_;
  int shift_ = 0;
  std::vector<int64_t> centred_, coarse_;
};

enum class Support { integers, naturals };

// 2^63 P(|x| > i), rounded, for i = 0, 1, ... until that is zero.
std::vector<int64_t> gaussian_tail_table(double sigma, Support support = Support::integers);

}  // namespace abebench
