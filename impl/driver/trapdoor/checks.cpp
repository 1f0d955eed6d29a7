#include "driver/trapdoor/checks.h"

#include <algorithm>
#include <numbers>

namespace abebench::driver {

TrapdoorParams read_trapdoor_params(Job& job, std::optional<Backend> backend) {
  auto ring = std::make_shared<const Ring>(job.ring_spec(), backend.value_or(job.backend));
  TrapdoorParams::Literal literal;
  literal.base = job.integer("base", 2, Gadget::kMaxBase);
  literal.sigma = job.real("sigma").value_or(literal.sigma);
  literal.sigma_s = job.real("sigma_s");
  TrapdoorParams params(std::move(ring), literal);
  job.resolve("sigma", params.sigma());
  job.resolve("sigma_s", params.sigma_s());
  return params;
}

size_t trial_count(const Job& job, const TrapdoorParams& params, size_t rows) {
  const size_t n = params.ring().n(), limbs = limbs_for(params.ring().k());
  return trial_count(job, n, 200'000 / (n * limbs * params.m() * rows));
}

VectorLine first_line(const Job& job, const TrapdoorParams& params) {
  return {{{"params", job.params()}, {"sigma_s", params.sigma_s()}}, &params.ring()};
}

void show(VectorLine& line, const std::string&, const Trapdoor& trapdoor) {
  show(line, "A", trapdoor.A());
  show(line, "rho", trapdoor.rho());
  show(line, "upsilon", trapdoor.upsilon());
}

void WidthMeter::add(const Preimage& x) {
  for (size_t i = 0; i < squares_.size(); ++i) {
    squares_[i] += params_.ring().squared_norm(x.at(i), params_.preimage_bound());
  }
  count_ += params_.ring().n();
}

void WidthMeter::add(const Row& x) {
  Preimage blocks;
  for (const Poly& block : x) blocks.push_back(params_.ring().centred(block));
  add(blocks);
}

// Laurent and Massart's chi-square bounds: an honest block fails each with a probability of 2^-48.
void WidthMeter::report(Report& report) const {
  const double share = 48 * std::numbers::ln2 / count_, root = std::sqrt(share);
  const auto [least, most] = std::ranges::minmax(squares_);
  const double unit = count_ * params_.sigma_s() * params_.sigma_s();
  report.check("preimage_width",
               least / unit >= 1 - 2 * root && most / unit <= 1 + 2 * root + 2 * share,
               "the blocks' deviations are " + std::to_string(std::sqrt(least / unit)) + " to " +
                   std::to_string(std::sqrt(most / unit)) + " times sigma_s");
}

void DecryptionMeter::add(bool right, const Poly& phase, const Message& mu) {
  ++trials_;
  failures_ += !right;
  noise_.add(phase - params_.ring().element(mu) * params_.half());
}

void DecryptionMeter::report(Report& report) const {
  report.check("round_trip", failures_ == 0,
               failures_ == 0 ? "every message decrypts"
                              : std::to_string(failures_) + " of " + std::to_string(trials_) +
                                    " trials decrypt wrongly");
  tally(report);
}

}  // namespace abebench::driver
