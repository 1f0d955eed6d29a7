#include "abebench/trapdoor/trapdoor.h"

#include "abebench/core/error.h"
#include "abebench/core/rounding.h"
#include "abebench/sampling/uniform.h"

namespace abebench {
namespace {

constexpr int kMaxDraws = 1000;

std::array<double, 3> widths_of(const TrapdoorParams& params) {
  return {params.sigma(), params.gadget().width(), params.sigma_s()};
}

}  // namespace

Trapdoor::Trapdoor(const TrapdoorParams& params, Poly a, std::vector<SmallPoly> rho,
                   std::vector<SmallPoly> upsilon, Covariance covariance)
    : rho_(std::move(rho)),
      upsilon_(std::move(upsilon)),
      covariance_(std::move(covariance)),
      widths_(widths_of(params)) {
  const Ring& ring = params.ring();
  const std::vector<Poly>& g = params.gadget().powers();
  A_.reserve(params.m());
  A_.push_back(std::move(a));
  A_.push_back(g[0]);
  for (size_t i = 0; i < g.size(); ++i) {
    A_.push_back(g[i] - ring.element(upsilon_[i]).add_product(A_[0], ring.element(rho_[i])));
  }
}

// Algorithm 1 of the trapdoor paper. It draws again until the perturbation has a covariance.
Trapdoor Trapdoor::generate(const TrapdoorParams& params, Rng& rng) {
  const size_t n = params.ring().n();
  std::vector<SmallPoly> rho(params.gadget().size()), upsilon(rho.size());
  for (int draw = 0; draw < kMaxDraws; ++draw) {
    for (SmallPoly& block : rho) block = params.errors().sample(n, rng);
    for (SmallPoly& block : upsilon) block = params.errors().sample(n, rng);
    if (auto covariance = Covariance::of(params, rho, upsilon)) {
      return {params, sample_uniform(params.ring(), rng), std::move(rho), std::move(upsilon),
              std::move(*covariance)};
    }
  }
  throw InvalidArgument("no trapdoor in 1000 has a positive definite covariance; raise sigma_s");
}

void Trapdoor::require_own(const TrapdoorParams& params) const {
  require(
      A_.size() == params.m() && &A_[0].ring() == &params.ring() && widths_ == widths_of(params),
      "the trapdoor belongs to other parameters");
}

Perturbation Trapdoor::perturb(const TrapdoorParams& params, const Draws& draws) const {
  require_own(params);
  Preimage p = covariance_.sample(params, draws);
  Poly shift = draws.sum(p.size(), [&](Part part) {
    return params.ring().dot(std::span(A_).subspan(part.first, part.size),
                             std::span(p).subspan(part.first, part.size));
  });
  return {A_[0], std::move(p), std::move(shift)};
}

// Algorithm 2 of the trapdoor paper, which swaps rho and upsilon: as printed, it does not solve A x
// = u.
Preimage Trapdoor::preimage(const TrapdoorParams& params, Poly u, Perturbation&& perturbation,
                            const Draws& draws) const {
  require_own(params);
  require(!perturbation.p_.empty(), "the perturbation has been used before");
  require(perturbation.owner_ == A_[0], "the perturbation belongs to another trapdoor");
  Preimage x = std::exchange(perturbation.p_, {});
  const auto z = params.gadget().sample(std::move(u) - perturbation.image_, draws);
  const auto upper = covariance_.apply(params.fourier(), z, draws);
  const size_t n = params.ring().n();
  for (size_t i = 0; i < 2; ++i) {
    for (size_t j = 0; j < n; ++j) x[i][j] += to_nearest(upper[i][j]);
  }
  parallel_for(draws.threads(), z.size(), [&x, &z, n](size_t i, size_t) {
    std::transform(z[i].data(), z[i].data() + n, x[i + 2].data(), x[i + 2].data(), std::plus());
  });
  return x;
}

void Trapdoor::write(const TrapdoorParams& params, Writer& out) const {
  require_own(params);
  out.element(A_[0]).small(rho_, params.error_bound()).small(upsilon_, params.error_bound());
}

Trapdoor Trapdoor::read(const TrapdoorParams& params, Reader& in) {
  Poly a = in.element();
  auto rho = in.small(params.gadget().size(), params.error_bound());
  auto upsilon = in.small(params.gadget().size(), params.error_bound());
  auto covariance = Covariance::of(params, rho, upsilon);
  if (!covariance) throw FormatError("the trapdoor is too long for sigma_s");
  return {params, std::move(a), std::move(rho), std::move(upsilon), std::move(*covariance)};
}

Poly image(const Row& A, std::span<const SmallPoly> x) {
  require(!A.empty() && A.size() == x.size(),
          "a preimage must have one block for each element of A");
  return A[0].ring().dot(A, x);
}

void write_public(const TrapdoorParams& params, const Row& A, Writer& out) {
  require(A.size() == params.m() && A[1] == params.gadget().powers()[0],
          "A is not the row of a trapdoor for these parameters");
  out.element(A[0]).elements(std::span(A).subspan(2));
}

Row read_public(const TrapdoorParams& params, Reader& in) {
  Row A = in.elements(params.m() - 1);
  A.insert(A.begin() + 1, params.gadget().powers()[0]);
  return A;
}

void write_preimage(const TrapdoorParams& params, const Preimage& x, Writer& out) {
  require(x.size() == params.m(), "a preimage must have m blocks");
  out.small(x, params.preimage_bound());
}

Preimage read_preimage(const TrapdoorParams& params, Reader& in) {
  return in.small(params.m(), params.preimage_bound());
}

}  // namespace abebench
