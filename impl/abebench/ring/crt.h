// The Chinese remainder theorem, from the residues of a composite q back to whole coefficients.
#pragma once

#include <span>
#include <vector>

#include "abebench/ring/kernels.h"
#include "abebench/ring/modulus.h"

namespace abebench {

class Crt {
 public:
  Crt(const RingSpec& spec, const CoeffKernels& kernels);

  // The constant that is 1 / (q / prime) modulo each prime.
  const BigInt& scale() const { return scale_; }
  // In: the residues of scale() x. Out: x, in [0, q). Constant-time.
  Coeffs compose(std::span<const Coeffs> residues) const;

 private:
  int bits_;
  decltype(CoeffKernels::compose) kernel_;
  BigInt scale_;
  std::vector<Limbs> cofactors_;  // q / prime
  std::vector<Limbs> multiples_;  // ... 4q, 2q, q: enough to reduce a sum with one term per prime
};

}  // namespace abebench
