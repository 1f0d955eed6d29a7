// Where the IFMA back end does the heavy steps: one element at a time over residues, and batches
// in G1 with a point in each lane. engine.h has the other choice.
#pragma once

#include "abebench/pairing/engine.h"
#include "abebench/pairing/ifma/lane_law.h"
#include "abebench/pairing/ifma/miller.h"

ABEBENCH_BEGIN_LANES

template <class Law>
struct LawsFor;
template <class C, class A>
struct LawsFor<G1Law<C, A>> {
  using Single = ResiduePointLaw<G1Law<C, A>, A>;
  using Batch = LaneLaw<G1Law<C, A>, Lanes<A>>;
};
template <class C, class A>
struct LawsFor<G2Law<C, A>> {
  using Single = ResiduePointLaw<G2Law<C, A>, A>;
  using Batch = Single;
};
template <class C, class A>
struct LawsFor<GtLaw<C, A>> {
  using Single = ResidueGtLaw<GtLaw<C, A>, A>;
  using Batch = Single;
};

template <class C, class A>
struct Methods {
  template <class Law>
  using Single = typename LawsFor<Law>::Single;
  template <class Law>
  using Batch = typename LawsFor<Law>::Batch;
  using Pairing = ResidueMiller<C, A>;

  static void roots(std::span<Fp<A>> all) {
    const size_t in_lanes = share_of_lanes(all.size(), kLanes, kLeastLanes);
    for (size_t first = 0; first < in_lanes; first += kLanes) {
      const size_t size = std::min(kLanes, in_lanes - first);
      std::array<Fp<A>, kLanes> some{};
      std::copy_n(&all[first], size, some.begin());
      std::copy_n(inverse_root(Lanes<A>::gather(some)).scatter().begin(), size, &all[first]);
    }
    inverse_roots(all.subspan(in_lanes));
  }

  // In lanes the map skips the special cases of addition, each of which leaves z = 0. Such a point
  // is made again by itself.
  static std::vector<Jacobian<Fp<A>>> map_to_g1(std::span<const Pair<Fp<A>>> all) {
    using Law = G1Law<C, A>;
    std::vector<Jacobian<Fp<A>>> points;
    while (points.size() < share_of_lanes(all.size(), kLanes, kLeastLanes)) {
      std::array<Fp<A>, kLanes> first, second;
      for (size_t i = 0; i < kLanes; ++i) {
        const Pair<Fp<A>>& u = all[std::min(points.size() + i, all.size() - 1)];
        first[i] = u.first;
        second[i] = u.second;
      }
      const Pair<Lanes<A>> u = {Lanes<A>::gather(first), Lanes<A>::gather(second)};
      for (const auto& point : Batch<Law>::leave(map_to_group<Law>(u))) points.push_back(point);
    }
    points.resize(all.size());
    for (size_t i = 0; i < all.size(); ++i) {
      if (points[i].is_identity()) points[i] = map_to_group<Law>(all[i]);
    }
    return points;
  }

 private:
  static constexpr size_t kLeastLanes = 3;  // Fewer are faster one at a time.
};

ABEBENCH_END_LANES
