// Looks at the noise that a re-encryption adds. Too little of it passes every round trip.
#pragma once

#include "abebench/schemes/bv_hra.h"
#include "driver/timing/report.h"

namespace abebench::driver {

// Holds samples to a bell of width 2^bits: in width, shape, each bit and freshness.
class FloodMeter {
 public:
  explicit FloodMeter(int bits) : bits_(bits), ones_(bits) {}

  // In: p times n samples, each of which may be off by an error of the scheme.
  void add(const Poly& scaled, int64_t p);
  void report(Report& report) const;

 private:
  int bits_;
  std::vector<double> values_;  // In units of the width.
  std::vector<size_t> ones_;    // For each bit.
  size_t n_ = 0;
};

// Re-encrypts zero under a key that adds no noise and switches nothing, so that what comes out is
// what the re-encryption itself has drawn.
template <class S>
void check_flooding(Report& report, const bv_hra::Params& params, Rng& rng) {
  constexpr size_t kSamples = 16384;
  const Ring& ring = params.ring();
  const Poly zero = ring.constant(0);
  const bv_hra::ReKey clear{{{}, zero, zero}, params.gadget(), {params.digits(), zero}};
  for (size_t done = 0; done < params.hops(); ++done) {
    FloodMeter meter(params.flood(done).bits());
    for (size_t i = 0; i < std::max<size_t>(kSamples / ring.n(), 2); ++i)
      meter.add(S::reencrypt(params, clear, {zero, zero, done}, rng).c0, params.p());
    meter.report(report);
  }
}

}  // namespace abebench::driver
