// Code that handles secrets has no branch or address that depends on them, except on what it passes
// through revealed(). docs/constant-time.md lists those facts.
#pragma once

#include <cstddef>

namespace abebench {

// Does nothing. The test of constant time replaces it, to tell its checker what may now be used.
void reveal_bytes(void* bytes, size_t size);

// The value, which follows from a secret but is safe to branch on.
template <class T>
T revealed(T value) {
  reveal_bytes(&value, sizeof(value));
  return value;
}

// Zero if the bytes are the same. Reveals nothing.
unsigned char difference_of_bytes(const void* a, const void* b, size_t size);
// Compares, and reveals only whether the two are equal.
bool same_bytes(const void* a, const void* b, size_t size);

// The value, about which the compiler now knows nothing. So it cannot turn a mask into a branch.
template <class T>
[[gnu::always_inline]] inline T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace abebench
