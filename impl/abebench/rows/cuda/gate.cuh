// A gate's product of rows with digits. It is taken over the integers modulo one prime, on limbs
// that are narrow enough for the largest possible sum to stay below half of it.
#pragma once

#include <array>

#include "abebench/rows/cuda/join.cuh"

namespace abebench::cuda {

class GateProduct {
 public:
  static constexpr size_t kMaxOperands = 2;

  struct Operand {
    uint32_t* out;
    const uint32_t* right;
    Joiner::Terms terms;  // Its factor and addends.
  };

  // Uses the first prime of the transform, which must outlive it.
  GateProduct(const RowShape& shape, const Ntt& ntt, const BigInt& prime);

  // In: all calls are on one stream.
  void run(const Stream& stream, const uint32_t* left, std::span<const Operand> operands) const;

 private:
  const Ntt& ntt_;
  size_t n_, m_, tile_;
  Recoding digits_, limbs_;
  Joiner joiner_;
  DeviceArray<Factor> scale_;
  DeviceArray<uint64_t> folds_, spectra_, sums_;
  DeviceArray<uint32_t> recoded_;
};

}  // namespace abebench::cuda
