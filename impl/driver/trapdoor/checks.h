// What the benchmarks of the schemes with a trapdoor share.
#pragma once

#include <vector>

#include "abebench/trapdoor/trapdoor.h"
#include "driver/checks/checks.h"
#include "driver/checks/vectors.h"

namespace abebench::driver {

// From the ring's parameters, `base`, `sigma` and `sigma_s`, by default on the job's back end.
TrapdoorParams read_trapdoor_params(Job& job, std::optional<Backend> backend = std::nullopt);

// For trials that each handle `rows` rows. About 10 ms of work by default.
size_t trial_count(const Job& job, const TrapdoorParams& params, size_t rows);

// The start of the vectors' first line, to which the keys are added.
VectorLine first_line(const Job& job, const TrapdoorParams& params);

// As `A`, `rho` and `upsilon`.
void show(VectorLine& line, const std::string& name, const Trapdoor& trapdoor);

// The width of each block of the preimages. Without a perturbation they would still verify and
// decrypt, but be narrower. The finer faults take more samples than a job has, and are the tests'.
class WidthMeter {
 public:
  explicit WidthMeter(const TrapdoorParams& params) : params_(params), squares_(params.m()) {}

  void add(const Preimage& x);
  void add(const Row& x);
  void report(Report& report) const;

 private:
  const TrapdoorParams& params_;
  std::vector<double> squares_;
  double count_ = 0;
};

// Decryptions with the right key: how many fail, and how near they come to it.
class DecryptionMeter {
 public:
  explicit DecryptionMeter(const TrapdoorParams& params) : params_(params) {}

  void add(bool right, const Poly& phase, const Message& mu);
  void report(Report& report) const;
  // The figures alone, with no check that all decrypt.
  void tally(Report& report) const { report_noise(report, noise_, failures_, trials_); }

 private:
  const TrapdoorParams& params_;
  NoiseMeter noise_{0.25};
  size_t failures_ = 0, trials_ = 0;
};

}  // namespace abebench::driver
