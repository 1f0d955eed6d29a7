#include "driver/pre/flooding.h"

#include <cmath>
#include <sstream>

namespace abebench::driver {

void FloodMeter::add(const Poly& scaled, int64_t p) {
  const Ring& ring = scaled.ring();
  n_ = ring.n();
  // With 16 widths added, an honest sample is positive, and its low bits are as they were.
  const std::vector<BigInt> lift(n_, BigInt(1) << (bits_ + 4));
  const Coeffs lifted = ring.coefficients(scaled * ring.constant(BigInt(p).inverse_mod(ring.q())) +
                                          ring.element(Coeffs(lift, ring.k())));
  for (size_t i = 0; i < n_; ++i) {
    double value = 0;
    for (size_t j = lifted.planes(); j-- > 0;)
      value = value * (1 << kLimbBits) + lifted.plane(j)[i];
    values_.push_back(std::ldexp(value, -bits_) - 16);
  }
  for (int bit = 0; bit < bits_; ++bit) {
    for (const uint32_t limb : std::span(lifted.plane(bit / kLimbBits), n_))
      ones_[bit] += limb >> bit % kLimbBits & 1;
  }
}

void FloodMeter::report(Report& report) const {
  constexpr double kLimit = 8;  // Standard errors.
  const double count = values_.size(), root = std::sqrt(count);
  double sum = 0, squares = 0, fourths = 0, next = 0, last_time = 0;
  for (size_t i = 0; i < values_.size(); ++i) {
    const double x = values_[i];
    sum += x;
    squares += x * x;
    fourths += x * x * x * x;
    if (i >= 1) next += x * values_[i - 1];
    if (i >= n_) last_time += x * values_[i - n_];
  }
  double worst_bit = 0;
  for (const size_t ones : ones_) worst_bit = std::max(worst_bit, std::abs(2.0 * ones - count));
  const double variance = squares / count, kurtosis = fourths / count / (variance * variance);
  const std::pair<const char*, double> departures[] = {
      {"width", (variance - 1) * root / std::sqrt(2)},
      {"mean", sum / root},
      {"shape", (kurtosis - 3) * root / std::sqrt(24)},
      {"low bits", worst_bit / root},
      {"independence", next / root},
      {"freshness", last_time / std::sqrt(count - n_)}};

  std::ostringstream detail;
  detail.precision(4);
  detail << values_.size() << " samples have a width of 2^" << bits_ + std::log2(variance) / 2
         << ", for 2^" << bits_;
  bool passed = true;
  for (const auto& [name, errors] : departures) {
    if (std::abs(errors) <= kLimit) continue;
    passed = false;
    detail << "; wrong in " << name;
  }
  report.check("flooding", passed, detail.str());
}

}  // namespace abebench::driver
