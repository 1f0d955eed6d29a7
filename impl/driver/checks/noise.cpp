#include "driver/checks/noise.h"

#include <algorithm>
#include <cmath>

namespace abebench::driver {

void NoiseMeter::add(const Poly& phase) {
  const Ring& ring = phase.ring();
  const Coeffs coeffs = ring.coefficients(phase);
  const Limbs q(ring.q());
  limit_ = ring.q().to_double() * share_;
  for (size_t i = 0; i < coeffs.n(); ++i) {
    // q - x goes limb by limb, so that the leading limbs cancel exactly.
    double x = 0, q_less_x = 0;
    for (size_t j = coeffs.planes(); j-- > 0;) {
      const double limb = coeffs.plane(j)[i];
      x = x * (1 << kLimbBits) + limb;
      q_less_x = q_less_x * (1 << kLimbBits) + (q[j] - limb);
    }
    const double magnitude = std::min(x, q_less_x);
    largest_ = std::max(largest_, magnitude);
    squares_ += magnitude * magnitude;
  }
  count_ += coeffs.n();
}

double NoiseMeter::margin_bits() const { return std::log2(limit_ / largest_); }
double NoiseMeter::rms_bits() const { return std::log2(std::max(squares_, 1.0) / count_) / 2; }

}  // namespace abebench::driver
