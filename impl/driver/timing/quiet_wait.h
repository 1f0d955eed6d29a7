// Pauses timed work while a neighbour, such as a busy sibling hardware thread, slows its cores.
// Otherwise work that is longer than the gaps between a neighbour's bursts would never be timed on
// quiet cores.
#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <vector>

#include "abebench/core/probe.h"

namespace abebench::driver {

// How long a job may wait, and what counts as quiet, which the harness learns from the whole run.
struct Allowance {
  double seconds = 0;
  double contention = 0;        // The largest probe_ns / chain_ns of a quiet core.
  std::vector<int> cores = {};  // Those that a job of one thread may move between.
};

// Where a job's timed work runs. That of a GPU cannot be stopped.
enum class Work { one_thread, threads, device };

// The other threads, or the child process, that do a part of the timed work.
struct Workers {
  std::span<const pid_t> threads = {};
  pid_t child = 0;
};

// What the cores read when the work was stopped, as a mean, and the look on which it resumed.
struct Looks {
  Look stopped, resumed;
  bool waited = false;
};

// Gives await_quiet() its allowance for as long as it exists. There is one at a time in a process.
class QuietWait {
 public:
  QuietWait(Allowance allowance, Work work, std::function<Look()> look = look_at_core);
  QuietWait(const QuietWait&) = delete;
  ~QuietWait();

  // The kind of work of the current QuietWait. If there is none, Work::device, which is never
  // paused.
  static Work work();
  double waited_s() const { return waited_ns_ / 1e9; }

 private:
  friend Looks await_quiet(Workers workers);
  class ThreadPause;
  bool is_quiet(Look look) const { return look.probe_ns <= allowance_.contention * look.chain_ns; }
  Looks wait(Workers workers);
  void move_on();

  Allowance allowance_;
  Work work_;
  std::function<Look()> look_;
  double waited_ns_ = 0;
};

// While one exists, nothing waits: the work is a warm-up or a check, whose time is not kept.
class NoWaits {
 public:
  NoWaits();
  NoWaits(const NoWaits&) = delete;
  ~NoWaits();
};

// Stops the workers and the driver's clock, and looks at their cores. Goes on once those are quiet,
// or the allowance is spent. It is safe in a signal handler.
Looks await_quiet(Workers workers);

}  // namespace abebench::driver
