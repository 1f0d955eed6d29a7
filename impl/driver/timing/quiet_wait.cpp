#include "driver/timing/quiet_wait.h"

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <utility>

#include "driver/timing/clock.h"
#include "tools/work_clock.h"

namespace abebench::driver {
namespace {

// After a neighbour is seen, this many looks in a row must be quiet: about a millisecond.
constexpr int kLooksAfterANeighbour = 100;
constexpr int64_t kMoveAfterNs = 20'000'000;  // Not at once: a new core has cold caches.
// A thread that has not stopped by then is not working: it has ended, or is blocked.
constexpr int64_t kAnswerWithinNs = 20'000'000;
constexpr int kStopSignal = SIGUSR1;

QuietWait* current = nullptr;
std::atomic<int> no_waits_alive;
int64_t child_ran_ns = 0;

// Stops the child. It may first finish a system call, which is timed work, so await_quiet() puts
// the time that stopping took back on the clock.
void stop_child(pid_t child) {
  const int64_t start = tools::steady_ns();
  kill(child, SIGSTOP);
  siginfo_t state;
  waitid(P_PID, child, &state, WSTOPPED | WEXITED | WNOWAIT);
  child_ran_ns += tools::steady_ns() - start;
}

}  // namespace

// Keeps other threads in a signal handler, from which each watches its own core.
class QuietWait::ThreadPause {
 public:
  explicit ThreadPause(std::span<const pid_t> threads) {
    if (threads.empty()) return;
    [[maybe_unused]] static const int installed = [] {
      struct sigaction action = {};
      action.sa_handler = stay;
      action.sa_flags = SA_RESTART;
      return sigaction(kStopSignal, &action, nullptr);
    }();
    arrived_ = 0, probe_ns_ = chain_ns_ = 0, disturbed_ = false, held_ = true;
    for (const pid_t thread : threads) called_ += tgkill(getpid(), thread, kStopSignal) == 0;
  }

  // A thread that was still in the handler would miss the next call.
  ~ThreadPause() {
    held_ = false;
    while (inside_ > 0) sched_yield();
  }

  // The mean of the caller's look and of the first look of each held thread.
  Look mean_with(Look own) const {
    if (called_ == 0) return own;
    const int64_t end = tools::steady_ns() + kAnswerWithinNs;
    while (arrived_ < called_ && tools::steady_ns() < end) sched_yield();
    const int count = arrived_ + 1;
    return {(own.probe_ns + probe_ns_) / count, (own.chain_ns + chain_ns_) / count};
  }

  // Whether any has seen a neighbour since the last call.
  bool was_disturbed() const { return called_ > 0 && disturbed_.exchange(false); }

 private:
  static void stay(int) {
    const int error = errno;
    ++inside_;
    for (bool first = true; held_; first = false) {
      const Look look = current->look_();
      if (!current->is_quiet(look)) disturbed_ = true;
      if (first) probe_ns_ += int(look.probe_ns), chain_ns_ += int(look.chain_ns), ++arrived_;
      sched_yield();  // There may be more threads than cores.
    }
    --inside_;
    errno = error;
  }

  // A signal handler can reach nothing but globals.
  static inline std::atomic<int> inside_, arrived_, probe_ns_, chain_ns_;
  static inline std::atomic<bool> held_, disturbed_;
  int called_ = 0;
};

QuietWait::QuietWait(Allowance allowance, Work work, std::function<Look()> look)
    : allowance_(std::move(allowance)), work_(work), look_(std::move(look)) {
  current = this;
}

QuietWait::~QuietWait() { current = nullptr; }

Work QuietWait::work() { return current ? current->work_ : Work::device; }

// Moves to the next allowed core: a neighbour often stays for seconds, but seldom on all cores.
void QuietWait::move_on() {
  const auto& cores = allowance_.cores;
  if (cores.size() < 2) return;
  const size_t here = std::ranges::find(cores, sched_getcpu()) - cores.begin();
  cpu_set_t next;
  CPU_ZERO(&next);
  CPU_SET(cores[(here + 1) % cores.size()], &next);
  sched_setaffinity(0, sizeof next, &next);
}

Looks QuietWait::wait(Workers workers) {
  const ThreadPause others(workers.threads);
  const int64_t start = tools::steady_ns();
  const double left_ns = no_waits_alive > 0 ? 0 : allowance_.seconds * 1e9 - waited_ns_;
  Look look = look_();
  const Look first = others.mean_with(look);
  if (left_ns <= 0 || (!others.was_disturbed() && is_quiet(look))) return {first, first};

  if (workers.child > 0) stop_child(workers.child);
  int needed = kLooksAfterANeighbour;
  for (int64_t moved = start, time = start; needed > 0 && time - start < left_ns;) {
    look = look_();
    needed = !others.was_disturbed() && is_quiet(look) ? needed - 1 : kLooksAfterANeighbour;
    time = tools::steady_ns();
    const bool alone = work_ == Work::one_thread && workers.child == 0;
    if (alone && needed == kLooksAfterANeighbour && time - moved > kMoveAfterNs) {
      move_on();
      moved = tools::steady_ns();
    }
  }
  if (workers.child > 0) kill(workers.child, SIGCONT);
  waited_ns_ += tools::steady_ns() - start;
  return {first, needed == 0 ? look : first, true};
}

NoWaits::NoWaits() { ++no_waits_alive; }
NoWaits::~NoWaits() { --no_waits_alive; }

Looks await_quiet(Workers workers) {
  Looks looks;
  {
    const ClockStop stop;
    if (current)
      looks = current->wait(workers);
    else
      looks.stopped = looks.resumed = look_at_core();
  }
  tools::work_clock_stood_ns -= std::exchange(child_ran_ns, 0);
  return looks;
}

}  // namespace abebench::driver
