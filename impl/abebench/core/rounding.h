// Conversions between integers and doubles, for magnitudes below 2^51. Unlike casts, they vectorise
// on every CPU.
#pragma once

#include <bit>
#include <cstdint>

namespace abebench {

// Adding this rounds to a whole number, which lands in the low bits.
constexpr double kRoundingShift = 0x1.8p52;
constexpr int64_t kRoundingShiftBits = std::bit_cast<int64_t>(kRoundingShift);

[[gnu::always_inline]] inline double to_double(int64_t x) {
  return __builtin_bit_cast(double, x + uint64_t{kRoundingShiftBits}) - kRoundingShift;
}

[[gnu::always_inline]] inline int64_t to_nearest(double x) {
  return __builtin_bit_cast(int64_t, x + kRoundingShift) - kRoundingShiftBits;
}

}  // namespace abebench
