// Finds out whether other work disturbed a timed sample. A "look" is one reading of core/probe.h,
// and a "neighbour" is other work on the same physical core.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "abebench/core/probe.h"

namespace abebench::driver {

// How disturbed a sample was. The sample's own time is no input, so choosing by this adds no bias.
struct Reading {
  Look look;
  double away;  // The share of the sample in which its work was ready to run, and had no core.
};

// Waits for a quiet core, then watches until finish(). There is one at a time in a process.
//
// It looks at the core before and after the sample. A longer sample is also paused every 2 ms or
// more, with the clock stopped, to look again and to wait for any neighbour to leave.
class InterferenceMonitor {
 public:
  enum class Scope {
    thread,
    process,  // Also reads every thread's wait for a core, at a cost of tens of microseconds.
    child     // For a program that watch() will name.
  };

  explicit InterferenceMonitor(Scope scope);
  InterferenceMonitor(const InterferenceMonitor&) = delete;
  ~InterferenceMonitor();

  // Whether it had to wait, and so starts with a neighbour's data in the caches.
  bool began_cold() const { return began_cold_; }
  void watch(pid_t child);
  // The worse of the two looks around a short sample, or the mean of all those of a long one.
  Reading finish();

 private:
  struct Account {
    int64_t wall_ns, processor_ns, queued_ns, sleeps;
  };
  Account account() const;

  static void interrupt(int);
  void interrupt_soon() const;
  void stop();

  Scope scope_;
  std::vector<pid_t> threads_;
  pid_t thread_ = 0, child_ = 0;
  Look inner_sum_{};
  int inner_looks_ = 0;
  Look first_{};
  bool began_cold_ = false;
  Account start_{};
};

// How long a task has waited for a core, given its folder under /proc. Zero if Linux does not say.
int64_t queued_ns(const std::filesystem::path& task);

}  // namespace abebench::driver
