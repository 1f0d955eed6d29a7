// Reads one entry of a table by a pass over all of it, so that no address depends on the index.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace abebench::pairing {

// A Chunk is a vector of int32_t. An entry is a whole number of them.
template <class Chunk, class T>
[[gnu::always_inline]] inline T scan_by(std::span<const T> table, int32_t index) {
  constexpr size_t kChunks = sizeof(T) / sizeof(Chunk), kAtOnce = kChunks % 6 == 0 ? 6 : kChunks;
  static_assert(sizeof(T) % sizeof(Chunk) == 0);
  T found;
  for (size_t offset = 0; offset < sizeof(T); offset += kAtOnce * sizeof(Chunk)) {
    Chunk part[kAtOnce] = {}, ahead = Chunk{} + index;
    for (const T& entry : table) {
      const Chunk here = ahead == 0;
      const std::byte* bytes = reinterpret_cast<const std::byte*>(&entry) + offset;
#pragma GCC unroll 8
      for (size_t j = 0; j < kAtOnce; ++j) {
        Chunk chunk;
        std::memcpy(&chunk, bytes + j * sizeof(Chunk), sizeof(Chunk));
        part[j] |= chunk & here;
      }
      ahead -= 1;
    }
#pragma GCC unroll 8
    for (size_t j = 0; j < kAtOnce; ++j) {
      const Chunk chunk = part[j];
      std::memcpy(reinterpret_cast<std::byte*>(&found) + offset + j * sizeof(Chunk), &chunk,
                  sizeof(Chunk));
    }
  }
  return found;
}

}  // namespace abebench::pairing
