// The gadget g = (1, b, b^2, ...) for any modulus, and Gaussian solutions of g z = u. The sampler
// is SampleG of Genise and Micciancio, "Faster Gaussian Sampling for Trapdoor Lattices with
// Arbitrary Modulus" (ePrint 2017/308).
#pragma once

#include <vector>

#include "abebench/ring/ring.h"
#include "abebench/sampling/draws.h"
#include "abebench/sampling/gaussian.h"

namespace abebench {

class Gadget {
 public:
  static constexpr int64_t kMaxBase = int64_t{1} << kLimbBits;
  // A sigma below kMinSigma is too near the integers' smoothing parameter for the samplers' proofs.
  static constexpr double kMinSigma = 2, kMaxSigma = 1024;

  // Throws InvalidArgument unless the base is a power of two, below q and at most kMaxBase.
  // The ring must outlive the gadget.
  Gadget(const Ring& ring, int64_t base, double sigma);

  int64_t base() const { return int64_t{1} << window_; }
  size_t size() const { return powers_.size(); }
  const std::vector<Poly>& powers() const { return powers_; }
  // The standard deviation of each coefficient of a solution: (b + 1) sigma.
  double width() const { return (base() + 1) * inner_.sigma(); }
  size_t table_bytes() const;

  std::vector<SmallPoly> sample(Poly u, const Draws& draws) const;
  std::vector<SmallPoly> sample(Poly u, Rng& rng) const { return sample(std::move(u), Draws(rng)); }

 private:
  // One digit of q, and that column of the perturbation's bidiagonal factor, divided by b.
  struct Digit {
    uint32_t q;
    double diagonal, below;
  };

  std::vector<RealPoly> perturb(size_t n, Rng& rng) const;
  // These two take the digits of u, and solve for a part of its coefficients.
  SmallPoly sample_last(const std::vector<Coeffs>& u, Part part, const RealPoly& offset,
                        Rng& rng) const;
  std::vector<SmallPoly> sample_part(const std::vector<Coeffs>& digits, Part part, Rng& rng) const;

  const Ring& ring_;
  int window_;
  std::vector<Poly> powers_;
  double last_length_;  // q / b^size, the last diagonal entry of D.
  Gaussian seeds_, inner_, last_;
  std::vector<Digit> digits_;
};

}  // namespace abebench
