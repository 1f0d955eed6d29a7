// The inverse of the gadget: small digits that sum to -a, the sign that a key-homomorphic product
// needs.
#pragma once

#include "abebench/ring/coeffs.h"

namespace abebench {

enum class Digits {
  // Of the centred value, with mean zero: the non-adjacent form in base 2, and otherwise digits of
  // magnitude up to b/2. Without centring, the NAF of a value above 2^(k+1)/3 would need a digit
  // that the gadget lacks.
  balanced,
  // Of the value in [0, q), each in [0, b). Their mean makes noise grow nearly twice as fast.
  plain,
};

// All three forms are one: a value is written as plus - minus, and digit h is the difference of
// their windows h. For the magnitude y, these two are y + pad and pad, swapped if the value is
// negative. The pad is y/2 for the NAF, b/2 - 1 in every window for other balanced digits, and 0
// for plain ones.
struct Recoding {
  // In: 1 <= window <= 30.
  Recoding(const BigInt& modulus, int window, Digits digits);

  int window, count;
  int planes, recoded_planes;  // Of a value, and of plus and minus.
  bool centres, halves;        // Whether the value is centred, and whether the pad is y/2.
  Limbs q, half_q, pad;
};

}  // namespace abebench
