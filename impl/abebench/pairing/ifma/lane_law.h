// G1 for eight points at once, with the formulas of point.h. laws.h says what a Law has.
#pragma once

#include "abebench/pairing/ifma/lanes.h"
#include "abebench/pairing/laws.h"

ABEBENCH_BEGIN_LANES

template <class Law, class F>
struct LaneLaw : PointLaw<F>, Endomorphism<typename Law::Curve, Law::kDimension> {
  using One = typename Law::Field;
  // One point's limbs, which a scan spreads over the lanes that want it.
  using Fixed = std::array<int64_t, sizeof(Affine<F>) / sizeof(Vector)>;
  static constexpr size_t kWays = kLanes, kLeastPairs = 10;

  // The lanes cannot go different ways, so every addition is complete.
  static Jacobian<F> add(const Jacobian<F>& p, const Jacobian<F>& q) {
    return q.is_affine() ? complete_sum(p, Affine<F>{q.x, q.y}) : complete_sum(p, q);
  }

  static Jacobian<F> enter(const std::array<const Jacobian<One>*, kLanes>& points) {
    std::array<One, kLanes> x, y, z;
    for (size_t i = 0; i < kLanes; ++i) {
      x[i] = points[i]->x;
      y[i] = points[i]->y;
      z[i] = points[i]->z;
    }
    return {F::gather(x), F::gather(y), F::gather(z)};
  }
  static std::array<Jacobian<One>, kLanes> leave(const Jacobian<F>& p) {
    const auto x = p.x.scatter(), y = p.y.scatter(), z = p.z.scatter();
    std::array<Jacobian<One>, kLanes> points;
    for (size_t i = 0; i < kLanes; ++i) points[i] = {x[i], y[i], z[i]};
    return points;
  }

  // In: a multiple of kLanes points.
  static SecretVector<Fixed> fix(std::span<const Affine<One>> table) {
    SecretVector<Fixed> all(table.size());
    for (size_t first = 0; first < table.size(); first += kLanes) {
      std::array<One, kLanes> x, y;
      for (size_t i = 0; i < kLanes; ++i) x[i] = table[first + i].x, y[i] = table[first + i].y;
      const Affine<F> points = {F::gather(x), F::gather(y)};
      const auto* limbs = reinterpret_cast<const Vector*>(&points);
      for (size_t i = 0; i < kLanes; ++i) {
        for (size_t j = 0; j < all[0].size(); ++j) all[first + i][j] = limbs[j][i];
      }
    }
    return all;
  }

  template <class Entry>
  static Affine<F> pick(std::span<const Entry> table, const Row& index, Mask negated) {
    using Part = std::conditional_t<std::is_same_v<Entry, Fixed>, int64_t, Vector>;
    Affine<F> p = scan_lanes<Affine<F>, Part>(table, index);
    p.y = select(negated, -p.y, p.y);
    return p;
  }

  static Affine<F> endomorphism(const Affine<F>& p) {
    static const F beta(Law::beta());
    return {p.x * beta, p.y};
  }
};

ABEBENCH_END_LANES
