// The odd multiples of a point: p, 3p, 5p and so on.
#pragma once

#include "abebench/pairing/point.h"

namespace abebench::pairing {

// Two points with the same z add in 7 products, not 16, and the addition also gives one of them the
// z of the sum (Meloni, 2007). In: p is the identity, or has an order above 2 count.
template <class F>
class OddMultiples {
 public:
  OddMultiples(const Jacobian<F>& p, size_t count) : points_(count), growth_(count) {
    const Jacobian<F> twice = doubled(p);
    const F yy = square(p.y);
    Affine<F> step = {twice.x, twice.y};
    points_[0] = {p.x * yy, square(yy)};
    z_ = twice.z;
    for (size_t i = 1; i < count; ++i) {
      const Affine<F>& last = points_[i - 1];
      const F dx = last.x - step.x, dy = last.y - step.y;
      const auto [dx2, dy2] = squares(dx, dy);
      const auto [step_x, last_x] = products(step.x, dx2, last.x, dx2);
      const F x = dy2 - step_x - last_x;
      const auto [step_y, rise] = products(step.y, last_x - step_x, dy, step_x - x);
      points_[i] = {x, rise - step_y};
      step = {step_x, step_y};
      growth_[i] = dx;
      z_ = z_ * dx;
    }
  }

  const F& z() const { return z_; }

  // Appends the x and y that the multiples have if their z is scale z().
  void add_scaled(SecretVector<Affine<F>>& all, F scale) const {
    const size_t first = all.size();
    all.resize(first + points_.size());
    for (size_t i = points_.size(); i-- > 0;) {
      all[first + i] = rescaled(points_[i].x, points_[i].y, scale);
      if (i > 0) scale = scale * growth_[i];
    }
  }

 private:
  // Each point has the z of the one before, times its own growth. z_ is that of the last.
  SecretVector<Affine<F>> points_;
  SecretVector<F> growth_;
  F z_;
};

}  // namespace abebench::pairing
