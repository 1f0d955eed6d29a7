#include "abebench/core/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "abebench/core/interrupt.h"
#include "abebench/core/wipe.h"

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

}  // namespace

bool comes_true_soon(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  for (; std::chrono::steady_clock::now() < end; std::this_thread::yield()) {
    if (condition()) return true;
  }
  return false;
}

// A thread that runs one task after another.
class PoolLease::Helper {
 public:
  ~Helper() {
    await_busy(false);
    start(nullptr);
  }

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
  void serve() {
    for (await_busy(true); task_; await_busy(true)) {
      error_ = error_of(task_);
      set_busy(false);
      wipe_stack();
    }
  }

  void set_busy(bool busy) {
    const std::lock_guard lock(mutex_);
    busy_ = busy;
    changed_.notify_all();
  }

  void await_busy(bool busy) {
    if (comes_true_soon([&] { return busy_ == busy; })) return;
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

// The calling thread's pool. Helpers leave it while they work, so that a nested loop gets others.
std::list<PoolLease::Helper>& PoolLease::idle() {
  thread_local std::list<Helper> helpers;
  // A forked child has none of their threads, so it forgets them. Destroying one would hang.
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { std::construct_at(&idle()); });
  return helpers;
}

PoolLease::PoolLease(size_t helpers, std::function<void(size_t)> work) : work_(std::move(work)) {
  while (helpers_.size() < helpers) {
    if (idle().empty()) idle().emplace_back();
    helpers_.splice(helpers_.end(), idle(), idle().begin());
  }
  size_t worker = 0;
  for (Helper& helper : helpers_) helper.start([this, mine = ++worker] { work_(mine); });
}

PoolLease::~PoolLease() = default;

std::exception_ptr PoolLease::finish() {
  std::exception_ptr error;
  for (Helper& helper : helpers_) {
    if (const auto thrown = helper.finish()) error = thrown;
  }
  idle().splice(idle().begin(), helpers_);
  return error;
}

void parallel_for(size_t threads, size_t count, const std::function<void(size_t, size_t)>& body) {
  const auto call = [&](size_t index, size_t worker) {
    Interruptible::poll();
    body(index, worker);
  };
  if (std::min(threads, count) <= 1) {
    for (size_t index = 0; index < count; ++index) call(index, 0);
    return;
  }
  std::atomic<size_t> next = 0;
  const auto work = [&](size_t worker) {
    for (size_t index; (index = next++) < count;) call(index, worker);
  };
  PoolLease lease(std::min(threads, count) - 1, work);
  std::exception_ptr error = error_of([&work] { work(0); });
  next = count;  // After an error here, the helpers take no more.
  if (const auto thrown = lease.finish()) error = thrown;
  if (error) std::rethrow_exception(error);
}

}  // namespace abebench
