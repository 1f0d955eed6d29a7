#include "abebench/core/secret.h"

namespace abebench {

[[gnu::weak]] void reveal_bytes(void*, size_t) {}

}  // namespace abebench
