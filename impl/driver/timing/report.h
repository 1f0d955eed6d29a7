// Collects one job's checks and times. It reports times only if every check has passed.
#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

#include "driver/protocol/job.h"
#include "driver/timing/clock.h"
#include "driver/timing/interference.h"

namespace abebench::driver {

class Report {
 public:
  static constexpr size_t kSamples = 15;

  // A check that is reported several times passes only if it always does.
  void check(const std::string& name, bool passed, const std::string& detail);
  bool passed() const { return reason_.empty(); }
  Json& operator[](const char* field) { return fields_[field]; }

  // Returns make(), and records its time and the bytes of its tables as the precomputation.
  auto precompute(auto make) {
    const Stopwatch watch;
    auto params = make();
    fields_["precomputed"] = {{"ns", watch.ns()}, {"bytes", params.table_bytes()}};
    return params;
  }

  // What a batch of operations took, and whether all its outputs were right.
  struct Batch {
    double ns;
    size_t operations;
    bool right;
  };

  // Spends about `budget_s` on calls of `batch`: a warm-up, then 1 to kSamples samples. A sample
  // is the mean time of one operation over a slice of the budget, with a Reading of its core.
  void time_batches(const std::string& op, double budget_s, const std::function<Batch()>& batch);

  // Times run(prepare(i)) for i = 0, 1, ..., with the preparing off the clock. Afterwards, off the
  // clock too, is_right(i, output) checks each output and it is freed. A batch lasts long enough
  // for the clock's own cost not to count.
  template <class Prepare, class Run, class IsRight>
  void time(const std::string& op, double budget_s, Prepare prepare, Run run, IsRight is_right) {
    constexpr double kBatchNs = 20'000, kMaxBatch = 16;
    using Input = std::invoke_result_t<Prepare, size_t>;
    std::vector<Input> inputs;
    std::vector<std::invoke_result_t<Run, Input>> outputs;
    outputs.reserve(kMaxBatch);
    size_t first = 0, size = 1;
    time_batches(op, budget_s, [&] {
      for (size_t i = 0; i < size; ++i) inputs.push_back(prepare(first + i));
      const Stopwatch watch;
      for (Input& input : inputs) outputs.push_back(run(std::move(input)));
      Batch batch{watch.ns(), size, true};
      for (auto&& output : outputs) batch.right &= is_right(first++, output);
      inputs.clear();
      outputs.clear();
      size = std::clamp(kBatchNs * size / batch.ns, 1.0, kMaxBatch);
      return batch;
    });
  }

  // Times run(i).
  template <class Run, class IsRight>
  void time(const std::string& op, double budget_s, Run run, IsRight is_right) {
    time(op, budget_s, [](size_t i) { return i; }, run, is_right);
  }

  // For an operation that is timed by other means.
  void add_sample(const std::string& op, double ns, const Reading& reading);

  // The record's own fields. A failed record has no times, nor has an emulated one.
  Json finish() const;

 private:
  Json fields_ = {{"checks", Json::object()}, {"ops", Json::object()}};
  std::string reason_;
};

}  // namespace abebench::driver
