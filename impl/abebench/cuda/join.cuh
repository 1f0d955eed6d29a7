// From residues back to coefficients modulo q: the inverse CRT, and the joining of limbs, which
// differ only in their weights. A row on the device is [element][plane][coefficient], in planes of
// 30 bits.
#pragma once

#include "abebench/cuda/ntt.cuh"
#include "abebench/rows/machine.h"

namespace abebench::cuda {

// A constant below q, and its ratio to q.
struct Weight {
  uint32_t limbs[Limbs::kCapacity];
  double ratio;
};

// Turns the residues of each element, one for each weight, into its coefficients modulo q.
class Joiner {
 public:
  // The sum of residue l times weights[l]. Without `primes`, a residue is a signed word. Otherwise
  // it is modulo primes[l], on the device, and the sum is first centred modulo their `product`.
  Joiner(const RingSpec& spec, const std::vector<BigInt>& weights, const Prime* primes = nullptr,
         const BigInt& product = 0);

  struct Terms {
    const uint64_t* residues;
    size_t stride;  // Words from one element's residues to the next's.
    int factor;
    const int32_t* noise = nullptr;
    const uint32_t* addends[RowMachine::Sum::kMaxAddends] = {};
    int addend_factors[RowMachine::Sum::kMaxAddends] = {};
  };

  void join(const Stream& stream, uint32_t* out, size_t elements, const Terms& terms) const;

 private:
  size_t n_, planes_, count_;
  const Prime* primes_;
  Limbs q_;
  double q_inverse_;
  DeviceArray<Weight> weights_;  // 1; the product; and each weight, plain and times 2^31.
};

}  // namespace abebench::cuda
