// Gadget decomposition for the KP-ABE: the small digits d_h in base b = 2^window for which the sum
// of d_h b^h is -a modulo q. A gate's product needs the digits of -a, not of a.
#pragma once

#include "abebench/ring/coeffs.h"

namespace abebench {

enum class Digits {
  // Digits of the centred value, with mean zero: the non-adjacent form (NAF) in base 2, and
  // otherwise digits of magnitude up to b/2. Without centring, the NAF of a value above 2^(k+1)/3
  // would need a digit that the gadget lacks.
  balanced,
  // Digits in [0, b) of the value in [0, q). Their mean makes noise grow nearly twice as fast.
  plain,
};

// The constants of one method that gives all three kinds of digit. A value is written as
// plus - minus, and digit h is window h of plus less window h of minus. For a value of magnitude y,
// plus = y + pad and minus = pad, swapped if the value is negative. The pad is y/2 for the NAF,
// b/2 - 1 in every window for other balanced digits, and 0 for plain ones.
struct Recoding {
  // In: 1 <= window <= 30.
  Recoding(const BigInt& modulus, int window, Digits digits);

  int window, count;
  int planes, recoded_planes;  // Of a value, and of plus and minus.
  bool centres, halves;        // Whether the value is centred, and whether the pad is y/2.
  Limbs q, half_q, pad;
};

}  // namespace abebench
