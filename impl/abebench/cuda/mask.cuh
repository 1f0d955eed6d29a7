// Encryption's step, row s + e. The product is taken over the integers, by the CRT over enough
// primes to hold it. The noise comes from the same stream and table as on the CPU.
#pragma once

#include <optional>

#include "abebench/core/hash.h"
#include "abebench/cuda/aes.cuh"
#include "abebench/cuda/join.cuh"
#include "abebench/cuda/runtime.cuh"

namespace abebench::cuda {

// The greatest 62-bit primes = 1 mod 2n, as many as a product of two elements needs.
std::vector<BigInt> crt_primes(const RingSpec& spec);

// In: all calls are on one stream.
class Masker {
 public:
  // The transform is over `primes`, and must outlive the masker.
  Masker(const RowShape& shape, const Ntt& ntt, const std::vector<BigInt>& primes);

  void use_secret(const Stream& stream, const uint32_t* s, const Digest& key);
  // As RowMachine::mask. `signs` may be null.
  void run(const Stream& stream, uint32_t* out, const uint32_t* row, uint64_t index,
           const int8_t* signs) const;

 private:
  void transform(const Stream& stream, uint64_t* out, const uint32_t* row, size_t elements) const;
  void draw(const Stream& stream, int32_t* out, uint64_t index) const;

  const Ntt& ntt_;
  size_t n_, m_, planes_, primes_;
  std::vector<int64_t> tail_;
  std::optional<AesKey<32>> key_;
  Joiner joiner_;
  DeviceArray<Factor> scales_;
  DeviceArray<uint64_t> plane_weights_, secret_, residues_;
  DeviceArray<int64_t> device_tail_;
  DeviceArray<uint32_t> aes_table_;
  DeviceArray<int32_t> first_noise_, noise_;
};

}  // namespace abebench::cuda
