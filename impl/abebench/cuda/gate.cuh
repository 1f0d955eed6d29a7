// A gate's product of rows with digits, by complex transforms in double precision. The wide operand
// is cut into limbs so narrow that every sum rounds to the right integer, whatever the inputs. So
// nothing is checked or redone, and the host never waits for a gate.
#pragma once

#include "abebench/cuda/fourier.cuh"
#include "abebench/cuda/join.cuh"

namespace abebench::cuda {

class GateProduct {
 public:
  static constexpr size_t kMaxOperands = 2;

  struct Operand {
    uint32_t* out;
    const uint32_t* right;
    Joiner::Terms terms;  // Its factor and addends.
  };

  // In: n doubles fit the device's shared memory.
  explicit GateProduct(const RowShape& shape);

  // In: all calls are on one stream.
  void run(const Stream& stream, const uint32_t* left, std::span<const Operand> operands) const;

 private:
  size_t n_, m_;
  Recoding digits_;
  // A digit that would leave the limbs too few bits is cut in two here. Otherwise this is zero.
  int cut_;
  size_t pieces_, batch_;  // Of a digit; and the columns whose digits are transformed at once.
  Recoding limbs_;
  Joiner joiner_;
  DeviceArray<Complex> factors_;
  Tree tree_;
  DeviceArray<Complex> digit_spectra_, limb_spectra_, sum_spectra_;
  DeviceArray<uint64_t> sums_;
  DeviceArray<uint32_t> recoded_;
};

}  // namespace abebench::cuda
