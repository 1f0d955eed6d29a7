// A steady clock that leaves out the time for which the driver has paused the process's work.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace abebench::tools {

// The total of those pauses, in nanoseconds. Only the driver adds to it.
inline std::atomic<int64_t> work_clock_stood_ns;

inline int64_t steady_ns() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

// clock() - stood. It reads again if a signal handler paused the work between the two readings.
inline int64_t read_less(int64_t (*clock)(), const std::atomic<int64_t>& stood) {
  for (;;) {
    const int64_t before = stood, reading = clock();
    if (before == stood) return reading - before;
  }
}

inline int64_t work_ns() { return read_less(steady_ns, work_clock_stood_ns); }

}  // namespace abebench::tools
