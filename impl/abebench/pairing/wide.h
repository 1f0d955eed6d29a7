// What a back end may do for eight points at once. Its formulas skip the special cases of addition,
// each of which leaves z = 0. So a result with z = 0 must be computed again, one at a time.
#pragma once

#include "abebench/pairing/laws.h"
#include "abebench/pairing/sums.h"

namespace abebench::pairing {

constexpr size_t kLanes = 8;
constexpr size_t kLeastLanes = 3;  // Fewer points are faster one at a time.

// Each function takes from one to kLanes things.
template <class C, class A>
struct WideKernels {
  template <class Law>
  using Summing = std::vector<typename Law::Value> (*)(const Sums<Law>& sums);

  Summing<G1Law<C, A>> g1_sums = nullptr;  // In: no point is the identity.
  Summing<G2Law<C, A>> g2_sums = nullptr;  // In: only combs, and none of the identity.
  std::vector<Jacobian<Fp<A>>> (*map_to_g1)(std::span<const Pair<Fp<A>>> u) = nullptr;
};

}  // namespace abebench::pairing
