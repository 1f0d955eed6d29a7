// What a sample's reading says. Nothing here depends on how fast the machine is.
#include "driver/timing/interference.h"

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "driver/timing/quiet_wait.h"
#include "driver/timing/report.h"
#include "support.h"
#include "tools/work_clock.h"

namespace abebench::driver {
namespace {

TEST(InterferenceMonitor, EverySampleHasItsReading) {
  Report report;
  report.time("op", 0.002, [](size_t i) { return i; }, [](size_t, size_t) { return true; });
  const Json times = report.finish()["ops"]["op"];
  ASSERT_FALSE(times["samples_ns"].empty());
  for (const char* name : {"probes_ns", "chains_ns", "away"})
    EXPECT_EQ(times[name].size(), times["samples_ns"].size()) << name;
}

// A thread that computes for 50 ms on a core that another wants must wait for it.
TEST(InterferenceMonitor, SeesAnotherThreadTakeItsCore) {
  if (is_emulated()) GTEST_SKIP();
  const auto compute_until = [](const auto& done) {
    while (!done()) look_at_core();
  };
  Reading reading{};
  std::jthread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    const std::jthread rival(
        [&](std::stop_token stop) { compute_until([&] { return stop.stop_requested(); }); });
    InterferenceMonitor monitor(InterferenceMonitor::Scope::process);
    compute_until([&, end = processor_ns() + 50'000'000] { return processor_ns() >= end; });
    reading = monitor.finish();
  }).join();
  EXPECT_GT(reading.away, 0.1);
  EXPECT_GT(reading.look.probe_ns, 0);
}

constexpr Look kQuiet = {1000, 1000}, kBusy = {2000, 1000};

TEST(QuietWait, LastsUntilTheNeighbourHasStayedAway) {
  if (is_emulated()) GTEST_SKIP();
  size_t looks = 0;
  const QuietWait quiet_wait({1e6, 1.5}, Work::one_thread,
                             [&] { return ++looks <= 4 ? kBusy : kQuiet; });
  const auto [stopped, resumed, waited] = await_quiet({});
  EXPECT_TRUE(waited);
  EXPECT_EQ(std::tuple(looks, stopped.probe_ns, resumed.probe_ns), std::tuple(104u, 2000, 1000));
  await_quiet({});
  EXPECT_EQ(looks, 105u);
}

TEST(QuietWait, EndsWithItsAllowanceAndIsOffTheClock) {
  if (is_emulated()) GTEST_SKIP();
  const int64_t start = tools::steady_ns();
  const Stopwatch watch;
  size_t looks = 0;
  const QuietWait quiet_wait({0.01, 1.5}, Work::one_thread, [&] { return ++looks, kBusy; });
  {
    const NoWaits no_waits;
    await_quiet({});
    EXPECT_EQ(looks, 1u);
  }
  EXPECT_EQ(await_quiet({}).resumed.probe_ns, kBusy.probe_ns);
  const double on_the_clock_ns = watch.ns();
  EXPECT_GE(quiet_wait.waited_s(), 0.01);
  EXPECT_LE(on_the_clock_ns + 1e9 * quiet_wait.waited_s(), tools::steady_ns() - start);
  looks = 0;
  await_quiet({});
  EXPECT_EQ(looks, 1u);
}

// Work that went on while the clock stands would be a gift to its time.
TEST(QuietWait, ALongSampleIsStoppedWithAllItsThreads) {
  if (is_emulated()) GTEST_SKIP();
  const pid_t leader = gettid();
  std::atomic<int> looks = 0, steps = 0, steps_at_first = 0, steps_at_last = -1;
  std::atomic<bool> sampling = false, other_has_looked = false;
  const QuietWait quiet_wait({1e6, 1.5}, Work::threads, [&] {
    if (gettid() != leader) return other_has_looked = sampling.load(), kQuiet;
    if (!sampling || looks >= 1000) return kQuiet;
    if (other_has_looked) (++looks == 1 ? steps_at_first : steps_at_last) = steps.load();
    return kBusy;
  });
  const std::jthread other([&](std::stop_token stop) {
    while (!stop.stop_requested()) ++steps;
  });
  InterferenceMonitor monitor(InterferenceMonitor::Scope::process);
  for (sampling = true; looks < 1000;) std::this_thread::yield();
  monitor.finish();
  EXPECT_EQ(steps_at_first, steps_at_last);
}

TEST(QuietWait, AChildIsStoppedMeanwhile) {
  if (is_emulated()) GTEST_SKIP();
  const pid_t child = fork();
  while (child == 0) pause();
  int status = 0;
  const QuietWait quiet_wait({1e6, 1.5}, Work::one_thread, [&] {
    if (!WIFSTOPPED(status)) waitpid(child, &status, WUNTRACED | WNOHANG);
    return WIFSTOPPED(status) ? kQuiet : kBusy;
  });
  await_quiet({.child = child});
  waitpid(child, &status, WCONTINUED);
  EXPECT_TRUE(WIFCONTINUED(status));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

}  // namespace
}  // namespace abebench::driver
