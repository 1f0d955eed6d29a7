// Noise that is wide enough to hide other noise: a bell of width sigma = 2^bits, for any bits.
//
// A sample is K g + u - u', where K = sigma / 16, g is a discrete Gaussian of width 16 from a
// table, and u and u' are uniform below K. Its probabilities are thus the table's, joined by
// straight lines. There is no rejection and no floating point, and its low bits are exactly
// uniform.
//
// Flooding needs only that a shift by e is hard to see. For this very distribution, the squared
// Hellinger distance of that shift is at most e^2 / (8 sigma^2), to within a factor of 1 + 2^-40:
// the figure of a true Gaussian. So no error of the sampler adds up over the samples.
// docs/reencryption.md derives this.
#pragma once

#include "abebench/ring/ring.h"
#include "abebench/sampling/gaussian.h"

namespace abebench {

class Flood {
 public:
  static constexpr int kTableBits = 4;  // The table's sigma is 2^kTableBits.
  static constexpr int kMinBits = 8;
  static constexpr int kSpareBits = 6;  // That q must have beyond `bits`.

  // Throws InvalidArgument unless bits is from kMinBits to k - kSpareBits. The ring must outlive
  // it.
  Flood(const Ring& ring, int bits);

  int bits() const { return bits_; }
  size_t table_bytes() const { return coarse_.table_bytes() + offset_.ring().element_bytes(); }

  // n samples, each below 9.5 sigma in magnitude, plus `small`. In: n magnitudes below 2^10.
  Poly sample_plus(const SmallPoly& small, Rng& rng) const;

 private:
  int bits_;
  Gaussian coarse_;
  Poly offset_;  // What keeps the coefficients positive while they are in limbs.
};

}  // namespace abebench
