// AES in a block of threads, for counter mode and for the random streams of core/rng.h.
#pragma once

#include "abebench/core/aes_rounds.h"
#include "abebench/cuda/runtime.cuh"

namespace abebench::cuda {

// The table is copied into every bank of shared memory, and a thread reads only its own bank.
class SharedAes {
 public:
  static constexpr size_t kWords = kAesTableSize * kWarp, kBytes = kWords * sizeof(uint32_t);

  // It takes the first kBytes of shared memory, and ends with a barrier.
  __device__ explicit SharedAes(const uint32_t* aes_table) {
    auto* table = reinterpret_cast<uint32_t*>(shared_words);
    for (unsigned i = threadIdx.x; i < kWords; i += blockDim.x) table[i] = aes_table[i / kWarp];
    __syncthreads();
    table_.first_row = table + threadIdx.x % kWarp;
  }

  // The cipher of a big-endian counter with these halves.
  template <size_t kKeyBytes>
  __device__ void encrypt(uint32_t (&out)[4], const AesKey<kKeyBytes>& key, uint64_t high,
                          uint64_t low) const {
    out[0] = swap_bytes(high >> 32), out[1] = swap_bytes(high);
    out[2] = swap_bytes(low >> 32), out[3] = swap_bytes(low);
    aes_encrypt(out, key, table_);
  }

 private:
  TurningTable<kWarp> table_;
};

}  // namespace abebench::cuda
