// The upper half of a product of two words. It works without 128-bit integers too.
#pragma once

#include <cstdint>

namespace abebench {

inline uint32_t high_product(uint32_t a, uint32_t b) { return uint64_t{a} * b >> 32; }

inline uint64_t high_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  return static_cast<__uint128_t>(a) * b >> 64;
#else
  const uint64_t a0 = uint32_t(a), a1 = a >> 32, b0 = uint32_t(b), b1 = b >> 32;
  const uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + uint32_t(first);
  return a1 * b1 + (first >> 32) + (second >> 32);
#endif
}

}  // namespace abebench
