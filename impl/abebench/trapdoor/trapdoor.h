// Trapdoor generation and preimage sampling: Algorithms 1 and 2 of the trapdoor paper.
// Giving a function other parameters than its trapdoor was made for throws InvalidArgument.
#pragma once

#include <span>
#include <vector>

#include "abebench/ring/packing.h"
#include "abebench/trapdoor/covariance.h"

namespace abebench {

// A row of m elements. A trapdoor's is (a, 1, g_i - (a rho_i + upsilon_i)).
using Row = std::vector<Poly>;
// m short polynomials.
using Preimage = std::vector<SmallPoly>;

// The offline half of a preimage. Two preimages with one perturbation differ by (T; I) times a
// known vector, which gives the trapdoor away. So it cannot be copied, and sampling consumes it.
class Perturbation {
 public:
  Perturbation(Perturbation&& other) noexcept = default;
  Perturbation& operator=(Perturbation&& other) noexcept = default;

 private:
  friend class Trapdoor;
  Perturbation(Poly owner, Preimage p, Poly image)
      : owner_(std::move(owner)), p_(std::move(p)), image_(std::move(image)) {}

  Poly owner_;  // Its trapdoor's a.
  Preimage p_;
  Poly image_;  // A p
};

class Trapdoor {
 public:
  // Draws again while the covariance is not positive definite. Throws InvalidArgument if sigma_s is
  // so small that a thousand draws fail.
  static Trapdoor generate(const TrapdoorParams& params, Rng& rng);

  const Row& A() const { return A_; }
  const std::vector<SmallPoly>& rho() const { return rho_; }
  const std::vector<SmallPoly>& upsilon() const { return upsilon_; }

  Perturbation perturb(const TrapdoorParams& params, const Draws& draws) const;
  Perturbation perturb(const TrapdoorParams& params, Rng& rng) const {
    return perturb(params, Draws(rng));
  }
  // A spherical Gaussian x of width sigma_s, with A x = u. Never hand out two for one u: they
  // differ by a short solution of A x = 0. Throws InvalidArgument if the perturbation has been
  // used, or is another trapdoor's.
  Preimage preimage(const TrapdoorParams& params, Poly u, Perturbation&& perturbation,
                    const Draws& draws) const;
  Preimage preimage(const TrapdoorParams& params, Poly u, Perturbation&& perturbation,
                    Rng& rng) const {
    return preimage(params, std::move(u), std::move(perturbation), Draws(rng));
  }

  // The stored form is a, rho and upsilon. Reading throws FormatError.
  void write(const TrapdoorParams& params, Writer& out) const;
  static Trapdoor read(const TrapdoorParams& params, Reader& in);

  bool operator==(const Trapdoor& other) const {
    return A_ == other.A_ && rho_ == other.rho_ && upsilon_ == other.upsilon_;
  }

 private:
  Trapdoor(const TrapdoorParams& params, Poly a, std::vector<SmallPoly> rho,
           std::vector<SmallPoly> upsilon, Covariance covariance);
  void require_own(const TrapdoorParams& params) const;

  Row A_;
  std::vector<SmallPoly> rho_, upsilon_;
  Covariance covariance_;
  std::array<double, 3> widths_;  // Of the parameters that the covariance was factorised for.
};

// A x. Throws InvalidArgument unless both have the same length.
Poly image(const Row& A, std::span<const SmallPoly> x);

// Stores a trapdoor's row A without its constant 1. Reading throws FormatError.
void write_public(const TrapdoorParams& params, const Row& A, Writer& out);
Row read_public(const TrapdoorParams& params, Reader& in);
// Stores each coefficient in the bits that params.preimage_bound() needs, which are fewer than k.
void write_preimage(const TrapdoorParams& params, const Preimage& x, Writer& out);
Preimage read_preimage(const TrapdoorParams& params, Reader& in);

}  // namespace abebench
