// The size of the noise in decrypted ciphertexts.
#pragma once

#include "abebench/ring/ring.h"

namespace abebench::driver {

class NoiseMeter {
 public:
  // Decryption fails when the noise reaches this share of q.
  explicit NoiseMeter(double share = 0.5) : share_(share) {}

  // Takes in the coefficients of `phase`, centred modulo q.
  void add(const Poly& phase);

  // log2 of that limit over the largest magnitude.
  double margin_bits() const;
  // log2 of the root mean square.
  double rms_bits() const;

 private:
  double share_, limit_ = 0, largest_ = 1, squares_ = 0, count_ = 0;
};

}  // namespace abebench::driver
