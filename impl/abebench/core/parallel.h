// A loop over several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace abebench {

// Calls body(index, worker) for each index below `count`, where `worker` is below `threads` and is
// never in two calls at once. Throws what a call throws.
//
// The calling thread keeps its helper threads until it ends. They do not survive a fork, so a child
// must exec or _exit, and run no loop before that.
void parallel_for(size_t threads, size_t count, const std::function<void(size_t, size_t)>& body);

}  // namespace abebench
