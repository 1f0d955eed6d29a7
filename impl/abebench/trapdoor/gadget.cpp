// The solutions of g z = 0 mod q have the basis S D. S has b on its diagonal and -1 below it. D is
// the identity but for its last column, the digits of q solved against S. Sampling along D is easy,
// and gives a solution of covariance sigma^2 S S^T. A perturbation makes up the rest of width^2 I.
// Every loop runs over the n coefficients, which are independent.
#include "abebench/trapdoor/gadget.h"

#include <bit>
#include <cmath>

#include "abebench/core/error.h"
#include "abebench/core/rounding.h"

namespace abebench {
namespace {

// The perturbation is a linear image of integer Gaussians of this width, the seeds. Conditioned on
// the solution, they keep (b - 1) / (b + 1) of it. That is at least 1.53, which is above the
// smoothing parameter of the integers for an error of 2^-65.
constexpr double kGadgetSeedSigma = 4.6;

int checked_window(const Ring& ring, int64_t base, double sigma) {
  require(base >= 2 && base <= Gadget::kMaxBase && std::has_single_bit<uint64_t>(base),
          "the base must be a power of two from 2 to 2^30");
  require(BigInt(base) < ring.q(), "the base must be below q");
  require(sigma >= Gadget::kMinSigma && sigma <= Gadget::kMaxSigma, "sigma must be from 2 to 1024");
  return std::countr_zero<uint64_t>(base);
}

std::vector<Poly> powers_of_two(const Ring& ring, int window) {
  std::vector<Poly> powers;
  for (int bit = 0; bit < ring.k(); bit += window)
    powers.push_back(ring.constant(BigInt(1) << bit));
  return powers;
}

}  // namespace

Gadget::Gadget(const Ring& ring, int64_t base, double sigma)
    : ring_(ring),
      window_(checked_window(ring, base, sigma)),
      powers_(powers_of_two(ring, window_)),
      last_length_(std::ldexp(ring.q().to_double(), -window_ * static_cast<int>(size()))),
      seeds_(kGadgetSeedSigma, ring.backend()),
      inner_(sigma, ring.backend()),
      last_(sigma / last_length_, ring.backend()) {
  // Cholesky's method on (b + 1)^2 I - S S^T, which has 2b + 1, 2b, 2b, ... between two bands of b.
  const double b = base, scale = sigma / kGadgetSeedSigma / b;
  double diagonal = std::sqrt(2 * b + 1);
  for (size_t i = 0; i < size(); ++i) {
    const uint32_t digit = ring.q().word(i * window_, window_);
    const double below = b / diagonal;
    digits_.push_back({digit, scale * diagonal, scale * below});
    diagonal = std::sqrt(2 * b - below * below);
  }
}

size_t Gadget::table_bytes() const {
  return size() * (ring_.element_bytes() + sizeof(Digit)) + seeds_.table_bytes() +
         inner_.table_bytes() + last_.table_bytes();
}

// S^-1 p, for a perturbation p of covariance width^2 I - sigma^2 S S^T.
std::vector<RealPoly> Gadget::perturb(size_t n, Rng& rng) const {
  const double shrink = 1.0 / base();
  std::vector<RealPoly> offsets;
  offsets.reserve(size());
  RealPoly carried(n, 0);
  for (const Digit digit : digits_) {
    const SmallPoly seeds = seeds_.sample(n, rng);
    RealPoly& offset = offsets.emplace_back(n);
    for (size_t j = 0; j < n; ++j) {
      const double seed = to_double(seeds[j]);
      offset[j] = carried[j] + digit.diagonal * seed;
      carried[j] = offset[j] * shrink + digit.below * seed;
    }
  }
  return offsets;
}

// The coordinate along D's last column, which is how many times q goes into g z - u.
SmallPoly Gadget::sample_last(const std::vector<Coeffs>& u, Part part, const RealPoly& offset,
                              Rng& rng) const {
  const size_t n = part.size;
  const double shrink = 1.0 / base(), stretch = 1 / last_length_;
  RealPoly centres(n, 0);
  for (const Coeffs& digits : u) {
    const uint32_t* digit = digits.plane(0) + part.first;
    for (size_t j = 0; j < n; ++j)
      centres[j] = (centres[j] + static_cast<int32_t>(digit[j])) * shrink;
  }
  for (size_t j = 0; j < n; ++j) centres[j] = (offset[j] - centres[j]) * stretch;
  return last_.sample(centres, rng);
}

// Once the last coordinate is known, that multiple of q is added to u in integers. Genise and
// Micciancio add it to the centres, which in floating point would cost log2(b) bits of precision.
std::vector<SmallPoly> Gadget::sample_part(const std::vector<Coeffs>& digits, Part part,
                                           Rng& rng) const {
  const size_t n = part.size;
  const int window = window_;
  const uint32_t mask = base() - 1;
  const double shrink = 1.0 / base();
  std::vector<RealPoly> offsets = perturb(n, rng);
  const SmallPoly multiple = sample_last(digits, part, offsets.back(), rng);

  std::vector<SmallPoly> z;
  z.reserve(size());
  SmallPoly carry(n, 0), previous(n, 0);
  RealPoly solved(n, 0);  // This row of S^-1 (u + multiple q).
  for (size_t i = 0; i + 1 < size(); ++i) {
    const uint32_t* digit = digits[i].plane(0) + part.first;
    const int64_t q = digits_[i].q;
    RealPoly centres = std::move(offsets[i]);
    SmallPoly& row = z.emplace_back(n);
    for (size_t j = 0; j < n; ++j) {
      // The multiple comes in two parts, because its product with a digit may not fit a word.
      const int64_t sum = digit[j] + q * (multiple[j] & mask) + carry[j];
      carry[j] = (sum >> window) + q * (multiple[j] >> window);
      row[j] = sum & mask;
      solved[j] = (solved[j] + to_double(row[j])) * shrink;
      centres[j] -= solved[j];
    }
    SmallPoly steps = inner_.sample(centres, rng);
    for (size_t j = 0; j < n; ++j) row[j] += (steps[j] << window) - previous[j];
    previous = std::move(steps);
  }
  const uint32_t* digit = digits.back().plane(0) + part.first;
  const int64_t q = digits_.back().q;
  for (size_t j = 0; j < n; ++j) carry[j] += digit[j] + q * multiple[j] - previous[j];
  z.push_back(std::move(carry));
  return z;
}

std::vector<SmallPoly> Gadget::sample(Poly u, const Draws& draws) const {
  constexpr size_t kGrain = 256;  // With fewer, the samplers' padded retries would cost too much.
  const size_t n = ring_.n(), parts = draws.parts(n, kGrain);
  const std::vector<Coeffs> digits = ring_.digits(std::move(u), window_);
  if (parts == 1) return sample_part(digits, Part(n, 1, 0), draws.rng());
  std::vector<SmallPoly> z(size());
  for (SmallPoly& block : z) block = SmallPoly(n);
  draws.each(parts, [&](size_t index, Rng& stream) {
    const Part part(n, parts, index);
    const std::vector<SmallPoly> found = sample_part(digits, part, stream);
    for (size_t i = 0; i < z.size(); ++i) std::ranges::copy(found[i], &z[i][part.first]);
  });
  return z;
}

}  // namespace abebench
