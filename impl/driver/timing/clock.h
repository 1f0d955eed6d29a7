// The clocks that the driver times work with, and the measurement of the processor's clock rate.
#pragma once

#include <cstdint>

namespace abebench::driver {

class Report;

// The harness sets ABEBENCH_EMULATED when it runs a driver under an emulator, where a time would
// mean nothing. If its value is a number, that is a file descriptor from which the count of
// instructions can be read. An Arm driver also notices an x86-64 host by itself.
bool is_emulated();
bool counts_instructions();

// In nanoseconds; or in instructions, where those are counted.
int64_t now();
// The calling thread's processor time.
int64_t processor_ns();

// Pauses now() and processor_ns() for as long as it exists, so all timed work must be paused too.
// It is safe in a signal handler.
class ClockStop {
 public:
  ClockStop() = default;
  ClockStop(const ClockStop&) = delete;
  ~ClockStop();

 private:
  int64_t start_ = now(), processor_start_ = processor_ns();
};

class Stopwatch {
 public:
  double ns() const { return now() - start_; }

 private:
  int64_t start_ = now();
};

// Adds `clock`: the rate that turns times into cycles, and whether a cycle counter gave it.
void report_clock(Report& report);

}  // namespace abebench::driver
