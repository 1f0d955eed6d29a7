#include "driver/timing/interference.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>

#include "driver/timing/clock.h"
#include "driver/timing/quiet_wait.h"

namespace abebench::driver {
namespace {

// The time between looks. Stopping each thread takes time, so the interval grows with their number.
constexpr long kLeastMicroseconds = 2000, kMicrosecondsPerThread = 1000;
constexpr long kChildMicroseconds = 5000;  // A look costs a child two context switches.

std::atomic<InterferenceMonitor*> watching;  // A signal handler can reach nothing but globals.

// Raises SIGALRM once after this time. Zero cancels the alarm.
void set_alarm(long microseconds) {
  itimerval timer = {};
  timer.it_value = {microseconds / 1'000'000, microseconds % 1'000'000};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

std::vector<pid_t> other_threads() {
  std::vector<pid_t> threads;
  std::error_code no_proc;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    if (const pid_t id = std::stoi(task.path().filename()); id != gettid()) threads.push_back(id);
  }
  return threads;
}

}  // namespace

int64_t queued_ns(const std::filesystem::path& task) {
  int64_t running = 0, queued = 0;
  std::ifstream(task / "schedstat") >> running >> queued;
  return queued;
}

// Under emulation there are no times to protect, and a look would count as instructions.
InterferenceMonitor::InterferenceMonitor(Scope scope) : scope_(scope) {
  if (is_emulated()) return;
  if (QuietWait::work() == Work::threads) threads_ = other_threads();
  const Looks looks = await_quiet({threads_});
  first_ = looks.resumed;
  began_cold_ = looks.waited;
  start_ = account();
  [[maybe_unused]] static const int installed = [] {
    struct sigaction action = {};
    action.sa_handler = interrupt;
    action.sa_flags = SA_RESTART;
    return sigaction(SIGALRM, &action, nullptr);
  }();
  if (QuietWait::work() == Work::device) return;
  thread_ = gettid();
  watching = this;
  if (scope != Scope::child) interrupt_soon();
}

InterferenceMonitor::~InterferenceMonitor() { stop(); }

void InterferenceMonitor::stop() {
  if (watching.exchange(nullptr)) set_alarm(0);
}

void InterferenceMonitor::watch(pid_t child) {
  child_ = child;
  if (watching) interrupt_soon();
}

void InterferenceMonitor::interrupt_soon() const {
  const long least = child_ > 0 ? kChildMicroseconds : kLeastMicroseconds;
  set_alarm(std::max<long>(least, kMicrosecondsPerThread * (threads_.size() + 1)));
}

// The handler of SIGALRM. Its two looks end one stretch of work and start the next.
void InterferenceMonitor::interrupt(int) {
  InterferenceMonitor* const self = watching;
  if (!self) return;
  const int error = errno;
  if (gettid() == self->thread_) {
    const auto [stopped, resumed, _] = await_quiet({self->threads_, self->child_});
    self->inner_sum_.probe_ns += stopped.probe_ns + resumed.probe_ns;
    self->inner_sum_.chain_ns += stopped.chain_ns + resumed.chain_ns;
    self->inner_looks_ += 2;
    self->interrupt_soon();
  } else {
    tgkill(getpid(), self->thread_, SIGALRM);
  }
  errno = error;
}

InterferenceMonitor::Account InterferenceMonitor::account() const {
  int64_t queued = 0;
  if (scope_ == Scope::process) {
    std::error_code no_proc;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", no_proc))
      queued += queued_ns(task);
  }
  rusage used = {};
  getrusage(RUSAGE_THREAD, &used);
  return {now(), processor_ns(), queued, used.ru_nvcsw};
}

Reading InterferenceMonitor::finish() {
  if (is_emulated()) return {};
  stop();
  const Look last = look_at_core();
  const Account end = account();
  Look look = {std::max(first_.probe_ns, last.probe_ns), std::max(first_.chain_ns, last.chain_ns)};
  if (inner_looks_ > 0) {
    look = {(first_.probe_ns + inner_sum_.probe_ns + last.probe_ns) / (inner_looks_ + 2),
            (first_.chain_ns + inner_sum_.chain_ns + last.chain_ns) / (inner_looks_ + 2)};
  }
  // If the thread never slept, then any time in which it did not compute was taken from it, by the
  // kernel or a hypervisor. If it did sleep, only its time in the kernel's run queue counts.
  const double wall = std::max<int64_t>(end.wall_ns - start_.wall_ns, 1);
  const double idle =
      end.sleeps == start_.sleeps ? wall - (end.processor_ns - start_.processor_ns) : 0;
  const double queued = end.queued_ns - start_.queued_ns;
  return {look, std::clamp(std::max(idle, queued) / wall, 0.0, 1.0)};
}

}  // namespace abebench::driver
