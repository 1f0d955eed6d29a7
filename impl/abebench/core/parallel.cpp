#include "abebench/core/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

namespace abebench {
namespace {

using Task = std::function<void()>;

std::exception_ptr error_of(const Task& task) {
  try {
    task();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

// A thread that runs one task after another.
class Helper {
 public:
  ~Helper() { start(nullptr); }

  // An empty task ends the thread.
  void start(Task task) {
    task_ = std::move(task);
    set_busy(true);
  }

  std::exception_ptr finish() {
    await_busy(false);
    return std::exchange(error_, nullptr);
  }

 private:
  // Waking an idle core can take as long as a small loop does, so a thread polls before it sleeps.
  static constexpr std::chrono::milliseconds kPollTime{2};

  void serve() {
    for (await_busy(true); task_; await_busy(true)) {
      error_ = error_of(task_);
      set_busy(false);
    }
  }

  void set_busy(bool busy) {
    const std::lock_guard lock(mutex_);
    busy_ = busy;
    changed_.notify_all();
  }

  void await_busy(bool busy) {
    const auto end = std::chrono::steady_clock::now() + kPollTime;
    for (; std::chrono::steady_clock::now() < end; std::this_thread::yield()) {
      if (busy_ == busy) return;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return busy_ == busy; });
  }

  Task task_;
  std::exception_ptr error_;
  std::atomic<bool> busy_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::jthread thread_{[this] { serve(); }};  // Last, so that it starts last and is joined first.
};

}  // namespace

void parallel_for(size_t threads, size_t count, const std::function<void(size_t, size_t)>& body) {
  // Helpers leave the idle list while they work, so that a nested loop gets helpers of its own.
  thread_local std::list<Helper> idle;
  std::list<Helper> helpers;
  while (helpers.size() + 1 < std::min(threads, count)) {
    if (idle.empty()) idle.emplace_back();
    helpers.splice(helpers.end(), idle, idle.begin());
  }

  std::atomic<size_t> next = 0;
  const auto work = [&](size_t worker) {
    for (size_t index; (index = next++) < count;) body(index, worker);
  };
  size_t worker = 0;
  for (Helper& helper : helpers) helper.start([&work, mine = ++worker] { work(mine); });
  std::exception_ptr error = error_of([&work] { work(0); });
  for (Helper& helper : helpers) {
    if (const auto thrown = helper.finish()) error = thrown;
  }
  idle.splice(idle.begin(), helpers);
  if (error) std::rethrow_exception(error);
}

}  // namespace abebench
