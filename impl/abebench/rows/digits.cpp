#include "abebench/rows/digits.h"

namespace abebench {
namespace {

BigInt in_every_window(int64_t digit, int window, int count) {
  BigInt sum;
  for (int h = 0; h < count; ++h) sum = (sum << window) + digit;
  return sum;
}

}  // namespace

Recoding::Recoding(const BigInt& modulus, int window, Digits digits)
    : window(window),
      count((modulus.bits() + window - 1) / window),
      planes(limbs_for(modulus.bits())),
      recoded_planes(limbs_for(count * window)),
      centres(digits == Digits::balanced),
      halves(centres && window == 1),
      q(modulus),
      half_q(modulus >> 1),
      pad(in_every_window(centres ? (1 << (window - 1)) - 1 : 0, window, count)) {}

}  // namespace abebench
