#include "abebench/core/probe.h"

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace abebench {
namespace {

// The empty asm statements keep each value in a register, and stop the compiler from merging steps.
[[gnu::noinline]] void add_side_by_side() {
  size_t x0 = 0, x1 = 0, x2 = 0, x3 = 0, x4 = 0, x5 = 0, x6 = 0, x7 = 0, addend = 1;
  asm volatile("" : "+r"(addend));
#pragma GCC unroll 4
  for (int lap = 0; lap < 4096; ++lap) {
    x0 += addend, x1 += addend, x2 += addend, x3 += addend;
    x4 += addend, x5 += addend, x6 += addend, x7 += addend;
    asm volatile(""
                 : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3), "+r"(x4), "+r"(x5), "+r"(x6), "+r"(x7));
  }
}

[[gnu::noinline]] void square_in_turn() {
  size_t x = 3;
#pragma GCC unroll 4
  for (int lap = 0; lap < 2048; ++lap) {
    x *= x;
    asm volatile("" : "+r"(x));
  }
}

// Runs the loop twice and keeps the faster time, to discount an interrupt or a cold cache.
double time_loop(void (*loop)()) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  loop();
  const auto middle = Clock::now();
  loop();
  const auto least = std::min(Clock::now() - middle, middle - start);
  return std::max(std::chrono::duration<double, std::nano>(least).count(), 1.0);
}

}  // namespace

Look look_at_core() { return {time_loop(add_side_by_side), time_loop(square_in_turn)}; }

}  // namespace abebench
