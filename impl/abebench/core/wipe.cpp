#include "abebench/core/wipe.h"

#include <pthread.h>

#include <algorithm>
#include <cstdint>

namespace abebench {
namespace {

// The lowest address of this thread's stack, or 0 if it is unknown.
uintptr_t stack_end() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  size_t size;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(lowest);
}

}  // namespace

// The address sanitizer would leave zones around the block, which must not be written.
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack(size_t size) {
  constexpr size_t kSpare = 8 << 10;  // A thread with a small stack keeps room for a signal.
  thread_local const uintptr_t end = stack_end();
  const size_t room = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - end;
  size = std::min(size, room - std::min(room, kSpare));
  wipe(__builtin_alloca(size), size);
}

}  // namespace abebench
