// Parallel loops with no barrier between them. A loop starts once those that it follows have ended,
// and a thread that finds nothing left of one loop goes on to a later one.
#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "abebench/core/parallel.h"

namespace abebench {

// A count of work, and of its longest chain of steps that wait for each other. On P cores, it takes
// at most total / P + span (Brent, 1974).
struct WorkCount {
  double total = 0, span = 0;
};

// It serves one caller at a time, who is worker 0 whenever it waits.
class Pipeline {
  struct Loop;

 public:
  using Ticket = std::shared_ptr<Loop>;
  using Body = std::function<void(size_t index, size_t worker)>;

  explicit Pipeline(size_t threads) : threads_(threads) {}
  // Drops the calls that have not begun.
  ~Pipeline();

  // As parallel_for, but with several threads it returns at once. Null tickets are ignored. The
  // cost's span is that of the longest call. In: count > 0.
  Ticket add(size_t count, WorkCount cost, std::span<const Ticket> after, Body body);
  // Throws what the loop threw, or what one that it follows did.
  void wait(const Ticket& ticket);
  // Waits for all loops, and returns the count of those that were added since the last call. Its
  // span includes the caller's waits.
  WorkCount finish();

 private:
  void work_until(size_t worker, const std::function<bool()>& is_done);
  void close(Loop& loop);
  void announce();
  void end_lease();

  const size_t threads_;

  // The caller's alone. The last three are places along the longest chain.
  uint64_t added_ = 0;
  double total_ = 0, counted_from_ = 0, waited_until_ = 0, end_ = 0;
  std::optional<PoolLease> lease_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<uint64_t> changes_ = 0;
  std::map<uint64_t, Ticket> ready_;  // The oldest goes first, which keeps the least memory alive.
  std::atomic<size_t> open_ = 0;
  bool lease_ends_ = false;
};

}  // namespace abebench
