#include "abebench/core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include "abebench/core/interrupt.h"

namespace abebench {
namespace {

TEST(ParallelFor, RunsEachIndexOnceAndNoWorkerTwiceAtOnce) {
  for (const size_t threads : {1, 5, 2, 3}) {
    for (const size_t count : {0, 1, 2, 1000}) {
      std::vector<std::atomic<int>> visits(count), running(threads);
      parallel_for(threads, count, [&](size_t index, size_t worker) {
        EXPECT_EQ(++running.at(worker), 1);
        ++visits.at(index);
        --running[worker];
      });
      for (const auto& times : visits) EXPECT_EQ(times, 1);
    }
  }
}

TEST(ParallelFor, WakesHelpersThatHaveGoneToSleep) {
  for (int loop = 0; loop < 3; ++loop) {
    std::latch all_running(3);
    std::atomic<size_t> workers = 0;
    parallel_for(3, 3, [&](size_t, size_t worker) {
      all_running.arrive_and_wait();
      workers |= size_t{1} << worker;
    });
    EXPECT_EQ(workers, 0b111u);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

TEST(ParallelFor, ThrowsWhatAnyWorkerThrowsAndRunsAgain) {
  for (const size_t thrower : {0, 1}) {
    std::latch both_running(2);
    const auto body = [&](size_t, size_t worker) {
      both_running.arrive_and_wait();
      if (worker == thrower) throw std::range_error("planted");
    };
    EXPECT_THROW(parallel_for(2, 2, body), std::range_error);
    EXPECT_NO_THROW(parallel_for(2, 2, [](size_t, size_t) {}));
  }
}

TEST(ParallelFor, MayRunWithinAnother) {
  std::atomic<size_t> sum = 0;
  parallel_for(2, 10, [&](size_t tens, size_t) {
    parallel_for(2, 10, [&](size_t units, size_t) { sum += 10 * tens + units; });
  });
  EXPECT_EQ(sum, 4950u);
}

TEST(ParallelFor, StopsAtAnInterruptionAndRunsAgain) {
  static size_t calls;
  calls = 0;
  const auto loop = [] { parallel_for(1, 10, [](size_t, size_t) { ++calls; }); };
  {
    const Interruptible scope([] { return calls == 3; });
    EXPECT_THROW(loop(), Interrupted);
  }
  EXPECT_EQ(calls, 3u);
  loop();
  EXPECT_EQ(calls, 13u);
}

}  // namespace
}  // namespace abebench
