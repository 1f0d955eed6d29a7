#include "abebench/core/wipe.h"

namespace abebench {

// The address sanitizer would leave zones around the block, which must not be written.
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack(size_t size) {
  wipe(__builtin_alloca(size), size);
}

}  // namespace abebench
