// A loop over several threads.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <optional>
#include <vector>

namespace abebench {

// Calls body(index, worker) for each index below `count`, where `worker` is below `threads` and is
// never in two calls at once. Throws what a call throws.
//
// The calling thread keeps its helper threads until it ends. A child that is forked between loops
// starts its own.
void parallel_for(size_t threads, size_t count, const std::function<void(size_t, size_t)>& body);

// make(index) for each index below `count`.
template <class Make>
auto parallel_map(size_t threads, size_t count, Make make) {
  using Value = decltype(make(count));
  std::vector<std::optional<Value>> made(count);
  parallel_for(threads, count, [&](size_t index, size_t) { made[index].emplace(make(index)); });
  std::vector<Value> values;
  values.reserve(count);
  for (auto& value : made) values.push_back(std::move(*value));
  return values;
}

// Part `index` of `total` things, cut into `parts` nearly equal ones.
struct Part {
  Part(size_t total, size_t parts, size_t index)
      : first(total * index / parts), size(total * (index + 1) / parts - first) {}
  size_t first, size;
};

// Borrows helper threads from the calling thread's pool. Each calls work(worker) once, and they are
// numbered from 1.
class PoolLease {
 public:
  PoolLease(size_t helpers, std::function<void(size_t)> work);
  ~PoolLease();

  // Waits for the helpers and gives them back. Returns what one of them threw, if any did.
  std::exception_ptr finish();

 private:
  class Helper;
  static std::list<Helper>& idle();

  std::function<void(size_t)> work_;
  std::list<Helper> helpers_;
};

// Whether `condition` came true within 2 ms. Waking an idle core can take as long as a small loop
// does, so a thread calls this before it sleeps.
bool comes_true_soon(const std::function<bool()>& condition);

}  // namespace abebench
