// One job's checks and times. It has no probe, so the harness watches each launch as a whole.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

using Json = nlohmann::json;

// Each operation cycles through this many inputs.
constexpr size_t kInputs = 4;

class Report {
 public:
  Report(const Json& job, size_t operations) : share_s_(job.value("budget_s", 1.0) / operations) {}

  Json& operator[](const char* field) { return record_[field]; }

  void check(const std::string& name, bool passed) {
    if (record_["status"] != "ok") return;
    record_["checks"][name] = {{"passed", passed}};
    if (!passed) record_.update({{"status", "failed"}, {"reason", "check " + name + " failed"}});
  }

  // A warm-up, and then up to 15 samples of `calls` runs each. Outputs are checked off the clock.
  template <class Run, class IsRight>
  void time(const std::string& op, size_t calls, Run run, IsRight is_right) {
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + std::chrono::duration<double>(share_s_);
    std::vector<double> samples;
    for (size_t first = 0; samples.size() < 2 || (samples.size() < 16 && Clock::now() < end);) {
      std::vector<decltype(run(0))> outputs;
      outputs.reserve(calls);
      const auto start = Clock::now();
      for (size_t i = 0; i < calls; ++i) outputs.push_back(run((first + i) % kInputs));
      samples.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count() /
                        calls);
      for (const auto& output : outputs)
        check("timed_outputs", is_right(first++ % kInputs, output));
    }
    record_["ops"][op]["samples_ns"] = std::vector(samples.begin() + 1, samples.end());
  }

  Json finish() {
    if (record_["status"] != "ok") record_["ops"] = Json::object();
    return record_;
  }

 private:
  Json record_ = {{"status", "ok"}};
  double share_s_;
};

inline Json skipped(const std::string& reason) {
  return {{"status", "skipped"}, {"reason", reason}};
}

Json measure_reencryption(const Json& job);
Json measure_signatures(const Json& job);
