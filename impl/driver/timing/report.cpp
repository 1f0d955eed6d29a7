#include "driver/timing/report.h"

#include <cmath>
#include <optional>

#include "driver/timing/quiet_wait.h"

namespace abebench::driver {

void Report::check(const std::string& name, bool passed, const std::string& detail) {
  Json& entry = fields_["checks"][name];
  if (entry.is_null() || entry["passed"].get<bool>())
    entry = {{"passed", passed}, {"detail", detail}};
  if (!passed && reason_.empty()) reason_ = "check " + name + " failed: " + detail;
}

// A sample's number of operations is settled before it starts. If it ran until its slice was over,
// a slow operation would end its own sample, and so count for more than a fast one.
void Report::time_batches(const std::string& op, double budget_s,
                          const std::function<Batch()>& batch) {
  constexpr double kLongSampleNs = 2e6;
  if (!passed()) return;
  const double budget_ns = budget_s * 1e9, slice_ns = budget_ns / (kSamples + 1);
  double pace_ns = 0, all_ns = 0, all_operations = 0;  // Preparing and checking count too.
  double warming_ns = 0;  // Spent on short samples that followed a wait, and so were discarded.
  std::vector<std::pair<double, Reading>> samples;
  const Stopwatch whole;
  while (samples.size() < 2 ||
         (samples.size() <= kSamples && whole.ns() - warming_ns < budget_ns)) {
    std::optional<NoWaits> warm_up;
    if (samples.empty()) warm_up.emplace();
    InterferenceMonitor monitor(std::max(pace_ns, slice_ns) > kLongSampleNs
                                    ? InterferenceMonitor::Scope::process
                                    : InterferenceMonitor::Scope::thread);
    const Stopwatch slice;
    double ns = 0, operations = 0;
    do {
      const Batch result = batch();
      if (!result.right) return check("timed_outputs", false, "an output of " + op + " is wrong");
      ns += result.ns;
      operations += result.operations;
    } while (samples.empty() ? slice.ns() < slice_ns : operations * pace_ns < slice_ns);
    pace_ns = std::max((all_ns += slice.ns()) / (all_operations += operations), 1e-3);
    if (monitor.began_cold() && pace_ns < kLongSampleNs)
      warming_ns += slice.ns();
    else
      samples.emplace_back(std::round(1000 * ns / operations) / 1000, monitor.finish());
  }
  for (const auto& [ns, reading] : std::span(samples).subspan(1)) add_sample(op, ns, reading);
  check("timed_outputs", true, "every timed output is right");
}

void Report::add_sample(const std::string& op, double ns, const Reading& reading) {
  Json& times = fields_["ops"][op];
  times["samples_ns"].push_back(ns);
  times["probes_ns"].push_back(std::round(reading.look.probe_ns));
  times["chains_ns"].push_back(std::round(reading.look.chain_ns));
  times["away"].push_back(std::round(1000 * reading.away) / 1000);
}

Json Report::finish() const {
  Json record = fields_;
  record["status"] = passed() ? "ok" : "failed";
  record["reason"] = reason_;
  if (passed() && counts_instructions()) {
    for (const auto& [op, times] : fields_["ops"].items())
      record["instructions"][op] = std::llround(times["samples_ns"].back().get<double>());
  }
  if (is_emulated()) record["precomputed"] = nullptr;
  if (!passed() || is_emulated()) record["ops"] = Json::object();
  return record;
}

}  // namespace abebench::driver
