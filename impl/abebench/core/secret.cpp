#include "abebench/core/secret.h"

namespace abebench {

[[gnu::weak]] void reveal_bytes(void*, size_t) {}

// OpenSSL's own takes a byte at a time, and this is vectorised.
unsigned char difference_of_bytes(const void* a, const void* b, size_t size) {
  unsigned char difference = 0;
  for (size_t i = 0; i < size; ++i)
    difference |= static_cast<const unsigned char*>(a)[i] ^ static_cast<const unsigned char*>(b)[i];
  return difference;
}

bool same_bytes(const void* a, const void* b, size_t size) {
  return revealed(difference_of_bytes(a, b, size) == 0);
}

}  // namespace abebench
