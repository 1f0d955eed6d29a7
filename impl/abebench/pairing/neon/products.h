// Two Montgomery products at once, one in each 32-bit lane: the three functions of the NEON paper,
// Section 3.3. Their contracts are those of field/montgomery.h.
#pragma once

#include "abebench/pairing/field/limbs.h"

namespace abebench::pairing {

template <size_t N>
struct TwoWay {
  using Value = Limbs<N>;

  static Pair<Value> multiply(const Value& a, const Value& b, const Value& c, const Value& d,
                              const Value& p, uint32_t inverse);
  static Pair<Wide<Value>> multiply_wide(const Value& a, const Value& b, const Value& c,
                                         const Value& d);
  static Pair<Value> reduce_low(const Value& a, const Value& b, const Value& p, uint32_t inverse);
};

}  // namespace abebench::pairing
