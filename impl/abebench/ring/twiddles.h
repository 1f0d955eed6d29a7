// The constant factors of a transform, for each node of its tree of butterflies.
#pragma once

#include <complex>
#include <vector>

#include "abebench/core/bigint.h"

namespace abebench {

template <class Factor>
struct Twiddles {
  std::vector<Factor> forward, inverse;  // Entry 0 is not used.
  Factor scale, scaled_top;              // 1 / size, and that times inverse[1].
};

// Node i has psi^reverse(i), where `reverse` mirrors log2(n) bits and psi = g^((prime - 1) / 2n)
// for the least non-residue g. The transform's slot i holds the value at psi^(2 reverse(i) + 1).
Twiddles<BigInt> prime_twiddles(size_t n, const BigInt& prime);

// The first half of the same tree for psi = exp(i pi / n), with n/2 nodes. A real polynomial needs
// no more: its values at the other roots are the conjugates.
Twiddles<std::complex<double>> complex_twiddles(size_t n);

}  // namespace abebench
