// The rows B_i from their seed, with the very draws of sample_coefficients() on the CPU.
#pragma once

#include "abebench/cuda/aes.cuh"
#include "abebench/rows/machine.h"

namespace abebench::cuda {

class Expander {
 public:
  struct Bound {
    Limbs q;
    unsigned n, planes;
    // The bound on the top planes' value, and the low product below which its draw is rejected.
    uint64_t top, threshold;
  };

  explicit Expander(const RowShape& shape);

  // As RowMachine::expand.
  void run(const Stream& stream, uint32_t* out, const Digest& seed, uint64_t index,
           bool plus_gadget) const;

 private:
  size_t m_;
  int window_;
  Bound bound_;
  DeviceArray<uint32_t> aes_table_;
};

}  // namespace abebench::cuda
