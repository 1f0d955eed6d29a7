#include "abebench/core/pipeline.h"

#include <algorithm>
#include <utility>

#include "abebench/core/interrupt.h"

namespace abebench {

struct Pipeline::Loop {
  uint64_t order;
  size_t count;
  double end;
  Body body;
  size_t begun = 0, ended = 0, waits_for = 0;
  std::vector<Ticket> followers = {};
  std::exception_ptr error = {};
};

Pipeline::~Pipeline() { end_lease(); }

Pipeline::Ticket Pipeline::add(size_t count, WorkCount cost, std::span<const Ticket> after,
                               Body body) {
  const auto loop = std::make_shared<Loop>(Loop{added_++, count, waited_until_, std::move(body)});
  {
    const std::lock_guard lock(mutex_);
    for (const Ticket& earlier : after) {
      if (!earlier) continue;
      loop->end = std::max(loop->end, earlier->end);
      if (earlier->error) loop->error = earlier->error;
      if (earlier->ended == earlier->count) continue;
      earlier->followers.push_back(loop);
      ++loop->waits_for;
    }
    ++open_;
    if (loop->waits_for == 0) ready_[loop->order] = loop;
    announce();
  }
  total_ += cost.total;
  end_ = std::max(end_, loop->end += cost.span);
  if (threads_ <= 1) {
    wait(loop);
  } else if (!lease_) {
    lease_ends_ = false;
    lease_.emplace(threads_ - 1,
                   [this](size_t worker) { work_until(worker, [this] { return lease_ends_; }); });
  }
  return loop;
}

void Pipeline::wait(const Ticket& ticket) {
  if (!ticket) return;
  work_until(0, [&] { return ticket->ended == ticket->count; });
  waited_until_ = std::max(waited_until_, ticket->end);
  if (open_ == 0) end_lease();
  if (ticket->error) std::rethrow_exception(ticket->error);
}

WorkCount Pipeline::finish() {
  work_until(0, [this] { return open_ == 0; });
  end_lease();
  waited_until_ = end_;
  return {std::exchange(total_, 0), end_ - std::exchange(counted_from_, end_)};
}

// Gives the threads back to the pool. They then serve the caller's next parallel_for, so that no
// core has two.
void Pipeline::end_lease() {
  if (!lease_) return;
  {
    const std::lock_guard lock(mutex_);
    lease_ends_ = true;
    announce();
  }
  lease_->finish();
  lease_.reset();
}

void Pipeline::announce() {
  ++changes_;
  changed_.notify_all();
}

void Pipeline::work_until(size_t worker, const std::function<bool()>& is_done) {
  std::unique_lock lock(mutex_);
  while (!is_done()) {
    if (ready_.empty()) {
      const auto has_changed = [this, seen = changes_.load()] { return changes_ != seen; };
      lock.unlock();
      comes_true_soon(has_changed);
      lock.lock();
      changed_.wait(lock, has_changed);
      continue;
    }
    const Ticket loop = ready_.begin()->second;
    const size_t index = loop->begun++;
    if (loop->begun == loop->count) ready_.erase(ready_.begin());
    std::exception_ptr error = loop->error;
    lock.unlock();
    try {
      Interruptible::poll();
      if (!error) loop->body(index, worker);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (error) loop->error = error;
    if (++loop->ended < loop->count) continue;
    close(*loop);
    lock.unlock();
    loop->body = nullptr;  // It may hold much memory, which others should not wait to see freed.
    lock.lock();
  }
}

void Pipeline::close(Loop& loop) {
  for (const Ticket& follower : std::exchange(loop.followers, {})) {
    if (loop.error) follower->error = loop.error;
    if (--follower->waits_for == 0) ready_[follower->order] = follower;
  }
  --open_;
  announce();
}

}  // namespace abebench
