#include "abebench/trapdoor/params.h"

#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>

#include "abebench/core/error.h"

namespace abebench {
namespace {

// The Gaussian that rounds a perturbation to integers has the width sigma_s / kRoundingRatio. That
// is wide enough to make the floating-point error of its centres negligible at any sigma_s, and
// leaves the rest of the perturbation a width only 0.2% below sigma_s.
constexpr double kRoundingRatio = 16;
// The width of the seeds, which the covariance's factor shapes. Conditioned on the perturbation,
// they keep at least 1 / kRoundingRatio of it, which is above the integers' smoothing parameter.
constexpr double kSeedSigma = 64;

// The default is Eq. 1 of the trapdoor paper, with C0 = 1.3; the term 4.7 is also from there.
double checked_sigma_s(const Ring& ring, const Gadget& gadget,
                       const TrapdoorParams::Literal& given) {
  const double n = ring.n(), spectral_norm = std::sqrt(n * gadget.size()) + std::sqrt(2 * n) + 4.7;
  const double sigma_s = given.sigma_s.value_or(1.3 * gadget.width() * given.sigma * spectral_norm);
  require(sigma_s <= TrapdoorParams::kMaxSpread, "sigma_s must be at most 2^45; lower the base");
  require(
      sigma_s >= gadget.width() * given.sigma * std::sqrt(n * gadget.size()),
      "sigma_s is too small for any trapdoor; Eq. 1 of the trapdoor paper gives a usable value");
  return sigma_s;
}

}  // namespace

TrapdoorParams::TrapdoorParams(std::shared_ptr<const Ring> ring, Literal literal)
    : ring_(std::move(ring)),
      fourier_(ring_->spec(), ring_->backend()),
      gadget_(*ring_, literal.base, literal.sigma),
      half_(ring_->constant((ring_->q() + 1) >> 1)),
      errors_(literal.sigma, ring_->backend()),
      preimages_(checked_sigma_s(*ring_, gadget_, literal), ring_->backend()),
      lower_(std::sqrt(sigma_s() * sigma_s() - gadget_.width() * gadget_.width()),
             ring_->backend()),
      seeds_(kSeedSigma, ring_->backend()),
      rounding_(sigma_s() / kRoundingRatio, ring_->backend()) {}

size_t TrapdoorParams::table_bytes() const {
  size_t bytes = ring_->table_bytes() + ring_->element_bytes() + fourier_.table_bytes() +
                 gadget_.table_bytes();
  for (const Gaussian* g : {&errors_, &preimages_, &lower_, &seeds_, &rounding_})
    bytes += g->table_bytes();
  return bytes;
}

std::string TrapdoorParams::description() const {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << "n=" << ring_->n() << " q=" << ring_->q().to_string() << " base=" << gadget_.base()
       << std::setprecision(9) << " sigma=" << sigma() << " sigma_s=" << sigma_s();
  return text.str();
}

}  // namespace abebench
