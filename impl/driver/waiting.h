// Holds timed work back while a neighbour is on its cores. Work that outlasts the neighbour's
// pauses would otherwise never be seen on quiet ones.
#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <vector>

#include "abebench/core/probe.h"

namespace abebench::driver {

// What the harness allows a job. It knows from the whole run what a quiet core reads.
struct Allowance {
  double seconds = 0;
  double contention = 0;        // The most that the probe takes on a quiet core, over the chain.
  std::vector<int> cores = {};  // Those that a job of one thread may move between.
};

// Where a job's timed work runs. That of a GPU cannot be stopped.
enum class Work { one_thread, threads, device };

// Who else does a part of the timed work.
struct Workers {
  std::span<const pid_t> threads = {};
  pid_t child = 0;
};

// The mean over the cores, on stopping and on going on.
struct Looks {
  Look stopped, resumed;
  bool waited = false;
};

// Applies to await_quiet() from its construction to its end. There is one at a time in a process.
class Waiting {
 public:
  Waiting(Allowance allowance, Work work, std::function<Look()> look = look_at_core);
  Waiting(const Waiting&) = delete;
  ~Waiting();

  // Of the one that exists; without one, as for a device.
  static Work work();
  double waited_s() const { return waited_ns_ / 1e9; }

 private:
  friend Looks await_quiet(Workers workers);
  class Gathering;
  bool is_quiet(Look look) const { return look.probe_ns <= allowance_.contention * look.chain_ns; }
  Looks wait(Workers workers);
  void move_on();

  Allowance allowance_;
  Work work_;
  std::function<Look()> look_;
  double waited_ns_ = 0;
};

// While one exists, nothing waits: the work is a warm-up or a check, whose time is not kept.
class Hurry {
 public:
  Hurry();
  Hurry(const Hurry&) = delete;
  ~Hurry();
};

// Stops the workers and the driver's clock, and looks at their cores. Goes on once those are quiet,
// or the allowance is spent. It is safe in a signal handler.
Looks await_quiet(Workers workers);

}  // namespace abebench::driver
