// AES on one block by tables, for a CUDA thread and for a CPU without AES instructions. A state
// word is a column, with its first byte lowest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define ABEBENCH_ON_EITHER __host__ __device__
#define ABEBENCH_EACH_STEP _Pragma("unroll")
#else
#define ABEBENCH_ON_EITHER
#define ABEBENCH_EACH_STEP _Pragma("GCC unroll 15")
#endif

namespace abebench {

template <size_t kBytes>
struct AesKey {
  static constexpr int kRounds = kBytes / 4 + 6;
  explicit AesKey(const std::array<std::byte, kBytes>& key);
  uint32_t words[4 * (kRounds + 1)];
};

// For each byte, the column that its S-box value s mixes into: 2s, s, s, 3s.
constexpr size_t kAesTableSize = 256;
std::array<uint32_t, kAesTableSize> aes_table();

// Rotates a word left by whole bytes.
inline ABEBENCH_ON_EITHER uint32_t turn(uint32_t word, int bytes) {
  return word << 8 * bytes | word >> (-8 * bytes & 31);
}

// Counters are big-endian.
inline ABEBENCH_ON_EITHER uint32_t swap_bytes(uint32_t word) {
  return (turn(word, 1) & 0x00ff00ff) | (turn(word, 3) & 0xff00ff00);
}

// table(row, byte) is the byte's column, rotated to start in that row. To save a GPU's memory, this
// table stores row 0 alone, with entries kStride words apart, and rotates on each read. Unless
// kStride is the number of shared-memory banks, the timing depends on the bytes looked up.
template <unsigned kStride>
struct TurningTable {
  ABEBENCH_ON_EITHER uint32_t operator()(int row, uint32_t byte) const {
    return turn(first_row[kStride * byte], row);
  }
  const uint32_t* first_row;
};

template <size_t kBytes, class Table>
ABEBENCH_ON_EITHER void aes_encrypt(uint32_t (&state)[4], const AesKey<kBytes>& key,
                                    const Table& table) {
  constexpr int kRounds = AesKey<kBytes>::kRounds;
  ABEBENCH_EACH_STEP
  for (int round = 0; round <= kRounds; ++round) {
    uint32_t next[4];
    ABEBENCH_EACH_STEP
    for (int column = 0; column < 4; ++column) {
      next[column] = key.words[4 * round + column] ^ (round == 0 ? state[column] : 0);
      ABEBENCH_EACH_STEP
      for (int row = 0; row < 4; ++row) {
        if (round == 0) break;
        const uint32_t byte = state[(column + row) % 4] >> 8 * row & 0xff;
        // The last round has no MixColumns. The column for row + 2 has the plain s in this row.
        next[column] ^=
            round < kRounds ? table(row, byte) : table((row + 2) % 4, byte) & 0xffu << 8 * row;
      }
    }
    ABEBENCH_EACH_STEP
    for (int column = 0; column < 4; ++column) state[column] = next[column];
  }
}

}  // namespace abebench
