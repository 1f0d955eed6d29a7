#include "abebench/core/pipeline.h"

#include <gtest/gtest.h>

#include <latch>
#include <random>
#include <stdexcept>

namespace abebench {
namespace {

using Tickets = std::vector<Pipeline::Ticket>;

void do_nothing(size_t, size_t) {}

TEST(Pipeline, NoCallBeginsBeforeTheLoopsThatItFollowsHaveEnded) {
  std::mt19937 dice(1);
  for (const size_t threads : {1, 2, 5}) {
    constexpr size_t kLoops = 200;
    std::vector<std::atomic<int>> left(kLoops), running(threads);
    Pipeline pipeline(threads);
    Tickets tickets;
    for (size_t loop = 0; loop < kLoops; ++loop) {
      std::vector<size_t> earlier(loop > 0 ? dice() % 4 : 0);
      Tickets after = {nullptr};
      for (size_t& each : earlier) after.push_back(tickets[each = dice() % loop]);
      const size_t count = left[loop] = 1 + dice() % 6;
      tickets.push_back(pipeline.add(count, {}, after, [&, loop, earlier](size_t, size_t worker) {
        EXPECT_EQ(++running.at(worker), 1);
        for (const size_t each : earlier) EXPECT_EQ(left[each], 0);
        --running[worker];
        --left[loop];
      }));
      if (loop % 50 != 49) continue;
      pipeline.wait(tickets.back());
      EXPECT_EQ(left[loop], 0);
    }
    pipeline.finish();
    for (const auto& calls : left) EXPECT_EQ(calls, 0);
  }
}

TEST(Pipeline, ALaterLoopRunsBesideOneThatItDoesNotFollow) {
  std::latch both_running(2);
  std::atomic<size_t> workers = 0;
  Pipeline pipeline(2);
  for (int loop = 0; loop < 2; ++loop) {
    pipeline.add(1, {}, {}, [&](size_t, size_t worker) {
      both_running.arrive_and_wait();
      workers |= size_t{1} << worker;
    });
  }
  pipeline.finish();
  EXPECT_EQ(workers, 0b11u);
}

TEST(Pipeline, AnErrorReachesTheLoopsThatFollowAndNoOthers) {
  Pipeline pipeline(3);
  const auto thrower =
      pipeline.add(4, {}, {}, [](size_t, size_t) { throw std::range_error("planted"); });
  for (int late = 0; late < 2; ++late) {
    const auto follower =
        pipeline.add(4, {}, Tickets{thrower}, [](size_t, size_t) { ADD_FAILURE(); });
    EXPECT_THROW(pipeline.wait(follower), std::range_error);
    EXPECT_NO_THROW(pipeline.wait(pipeline.add(4, {}, {}, do_nothing)));
  }
}

TEST(Pipeline, TheSpanIsTheLongestChainWithTheCallersWaits) {
  Pipeline pipeline(2);
  const auto first = pipeline.add(4, {8, 2}, {}, do_nothing);
  pipeline.add(1, {3, 3}, {}, do_nothing);
  pipeline.add(2, {10, 5}, Tickets{first}, do_nothing);
  const WorkCount chained = pipeline.finish();
  EXPECT_EQ(std::pair(chained.total, chained.span), std::pair(21.0, 7.0));

  pipeline.wait(pipeline.add(1, {3, 3}, {}, do_nothing));
  pipeline.add(2, {10, 5}, {}, do_nothing);
  const WorkCount awaited = pipeline.finish();
  EXPECT_EQ(std::pair(awaited.total, awaited.span), std::pair(13.0, 8.0));
}

}  // namespace
}  // namespace abebench
