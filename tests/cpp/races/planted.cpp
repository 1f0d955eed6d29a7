// The control: a race that ThreadSanitizer must report.
#include <gtest/gtest.h>

#include <latch>

#include "abebench/core/pipeline.h"

TEST(Planted, TwoLoopsThatDoNotFollowEachOtherShareAnInteger) {
  std::latch both_running(2);
  int shared = 0;
  abebench::Pipeline pipeline(2);
  for (int loop = 0; loop < 2; ++loop) {
    pipeline.add(1, {}, {}, [&](size_t, size_t) {
      both_running.arrive_and_wait();
      ++shared;
    });
  }
  pipeline.finish();
}
