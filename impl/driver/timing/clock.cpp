#include "driver/timing/clock.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>

#include "driver/timing/report.h"
#include "tools/work_clock.h"

namespace abebench::driver {
namespace {

const char* const kEmulated = std::getenv("ABEBENCH_EMULATED");
const int kCounter = kEmulated ? std::atoi(kEmulated) : 0;

thread_local std::atomic<int64_t> processor_stood_ns;

int64_t thread_ns() {
  timespec used = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return int64_t{used.tv_sec} * 1'000'000'000 + used.tv_nsec;
}

// Whether an Arm driver is on an x86-64 host. The kernel may have started QEMU for it unasked, but
// the files in /proc still describe the host.
bool host_is_foreign() {
#ifndef __x86_64__
  for (const char* path : {"/proc/sys/kernel/arch", "/proc/cpuinfo"}) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      if (line == "x86_64" || line.starts_with("cpu family")) return true;
    }
  }
#endif
  return false;
}

// Runs a chain of dependent additions, which take one cycle each, and returns their number.
int64_t run_chain() {
  constexpr int kLaps = 4000, kSteps = 64;
  size_t x = 1, y = 3;
  for (int lap = 0; lap < kLaps; ++lap) {
#pragma GCC unroll 64
    for (int step = 0; step < kSteps; ++step) {
      asm volatile("" : "+r"(x), "+r"(y));
      x += y;
    }
  }
  return kLaps * kSteps;
}

}  // namespace

bool is_emulated() {
  static const bool emulated = kEmulated != nullptr || host_is_foreign();
  return emulated;
}

bool counts_instructions() { return kCounter > 0; }

int64_t now() {
  if (!counts_instructions()) return tools::work_ns();
  int64_t count;
  if (pread(kCounter, &count, sizeof(count), 0) != sizeof(count))
    throw std::runtime_error("the emulator's count of instructions cannot be read");
  return count;
}

int64_t processor_ns() { return tools::read_less(thread_ns, processor_stood_ns); }

ClockStop::~ClockStop() {
  processor_stood_ns += processor_ns() - processor_start_;
  tools::work_clock_stood_ns += now() - start_;
}

void report_clock(Report& report) {
  if (is_emulated()) return;
  perf_event_attr event = {};
  event.size = sizeof(event);
  event.type = PERF_TYPE_HARDWARE;
  event.config = PERF_COUNT_HW_CPU_CYCLES;
  event.exclude_kernel = event.exclude_hv = 1;
  const int counter = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
  const auto cycles = [&] {
    int64_t count = 0;
    return counter >= 0 && read(counter, &count, sizeof(count)) == sizeof(count) ? count : 0;
  };

  // An interruption can only lower the measured rate, so the highest of the attempts is kept.
  double ghz = 0;
  bool counted = true;
  for (int attempt = 0; attempt < 9; ++attempt) {
    const Stopwatch watch;
    const int64_t before = cycles(), steps = run_chain(), spent = cycles() - before;
    counted &= spent > 0;
    ghz = std::max(ghz, (counted ? spent : steps) / watch.ns());
  }
  if (counter >= 0) close(counter);
  report["clock"] = {{"ghz", ghz}, {"counted", counted}};
}

}  // namespace abebench::driver
