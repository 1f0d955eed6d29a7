// Points of y^2 = x^3 + b over Fp or Fp2. No formula here needs b. Algorithm numbers are those of
// the NEON paper. Its operator+ reveals which special case it meets, and complete_sum() does not.
#pragma once

#include <functional>

#include "abebench/pairing/field/fp.h"

namespace abebench::pairing {

// (0, 0), which is on no such curve, stands for the identity.
template <class F>
struct Affine {
  bool is_identity() const { return everywhere(where_zero(y)); }
  friend Affine operator-(const Affine& p) { return {p.x, -p.y}; }

  F x, y;
};

// (x / z^2, y / z^3), or the identity if z = 0.
template <class F>
struct Jacobian {
  static Jacobian of(const Affine<F>& p) {
    return {p.x, p.y, select(where_zero(p.y), p.y, F::one())};
  }
  bool is_identity() const { return everywhere(where_zero(z)); }
  bool is_affine() const { return everywhere(where_equal(z, F::one())); }
  friend Jacobian operator-(const Jacobian& p) { return {p.x, -p.y, p.z}; }
  friend bool operator==(const Jacobian& p, const Jacobian& q) {
    return complete_sum(p, -q).is_identity();
  }
  friend bool operator==(const Jacobian& p, const Affine<F>& q) {
    const auto [dx, dy] = gap(p, q);
    const Mask no_p = where_zero(p.z), no_q = where_zero(q.y);
    return everywhere((no_p & no_q) | (~(no_p | no_q) & where_zero(dx) & where_zero(dy)));
  }

  // Algorithm 6, but the result is scaled so that z is halved. That takes the same products, and
  // half the additions.
  [[gnu::noinline]] friend Jacobian doubled(const Jacobian& p) {
    const auto [yy, xx] = squares(p.y, p.x);
    const F slope = xx + half(xx);
    const auto [slope2, xyy] = square_and_product(slope, p.x, yy);
    const F x = slope2 - xyy - xyy;
    return {x, difference_of_products(slope, xyy - x, yy, yy), p.y * p.z};
  }

  // Algorithm 7: mixed addition.
  [[gnu::noinline]] friend Jacobian operator+(const Jacobian& p, const Affine<F>& q) {
    if (q.is_identity()) return p;
    if (p.is_identity()) return of(q);
    return add_apart(p, gap(p, q));
  }

  [[gnu::noinline]] friend Jacobian operator+(const Jacobian& p, const Jacobian& q) {
    if (q.is_identity()) return p;
    if (p.is_identity()) return q;
    if (q.is_affine()) return p + Affine<F>{q.x, q.y};
    const auto [scaled, to_q] = gap(p, q);
    return add_apart(scaled, to_q);
  }

  [[gnu::noinline]] friend Jacobian complete_sum(const Jacobian& p, const Affine<F>& q) {
    Jacobian sum = chord_or_tangent(p, gap(p, q));
    sum.take(where_zero(p.z), q.x, q.y, F::one());
    sum.take(where_zero(q.y), p.x, p.y, p.z);
    return sum;
  }

  [[gnu::noinline]] friend Jacobian complete_sum(const Jacobian& p, const Jacobian& q) {
    const auto [scaled, to_q] = gap(p, q);
    Jacobian sum = chord_or_tangent(scaled, to_q);
    sum.take(where_zero(p.z), q.x, q.y, q.z);
    sum.take(where_zero(q.z), p.x, p.y, p.z);
    return sum;
  }

  F x, y, z;

 private:
  // It leads from p to the point (p.x + dx, p.y + dy, p.z).
  struct Gap {
    F dx, dy;
  };

  static Gap gap(const Jacobian& p, const Affine<F>& q) {
    const F zz = square(p.z);
    const auto [zzz, x] = products(p.z, zz, q.x, zz);
    return {x - p.x, q.y * zzz - p.y};
  }

  // Also gives p in the form that has a common z with q.
  static std::pair<Jacobian, Gap> gap(const Jacobian& p, const Jacobian& q) {
    const auto [pzz, qzz] = squares(p.z, q.z);
    const auto [pzzz, qzzz] = products(pzz, p.z, qzz, q.z);
    const auto [px, qx] = products(p.x, qzz, q.x, pzz);
    const auto [py, qy] = products(p.y, qzzz, q.y, pzzz);
    return {{px, py, p.z * q.z}, {qx - px, qy - py}};
  }

  // The sum along the line through p whose slope is rise / run. A tangent's other x is p.x.
  static Jacobian along(const Jacobian& p, const F& run, const F& rise, auto unless_tangent) {
    const auto [run2, rise2] = squares(run, rise);
    const auto [run3, xrun2] = products(run2, run, run2, p.x);
    const F x = rise2 - unless_tangent(run3) - xrun2 - xrun2;
    return {x, difference_of_products(rise, xrun2 - x, p.y, run3), p.z * run};
  }

  static Jacobian add_apart(const Jacobian& p, const Gap& gap) {
    if (everywhere(where_zero(gap.dx) & where_zero(gap.dy))) return doubled(p);
    return along(p, gap.dx, gap.dy, std::identity());
  }

  static Jacobian chord_or_tangent(const Jacobian& p, const Gap& gap) {
    const Mask tangent = where_zero(gap.dx) & where_zero(gap.dy);
    const F xx = square(p.x);
    return along(p, select(tangent, p.y, gap.dx), select(tangent, xx + half(xx), gap.dy),
                 [&](const F& run3) { return select(tangent, gap.dx, run3); });
  }

  void take(Mask where, const F& new_x, const F& new_y, const F& new_z) {
    x = select(where, new_x, x);
    y = select(where, new_y, y);
    z = select(where, new_z, z);
  }
};

// (x scale^2, y scale^3).
template <class F>
Affine<F> rescaled(const F& x, const F& y, const F& scale) {
  const auto [scale2, partial] = square_and_product(scale, y, scale);
  const auto [new_x, new_y] = products(x, scale2, partial, scale2);
  return {new_x, new_y};
}

// With one inversion for all, and none if all are affine already or the identity.
template <class F>
SecretVector<Affine<F>> to_affine(std::span<const Jacobian<F>> points) {
  SecretVector<Affine<F>> affine(points.size());
  std::vector<size_t> others;
  SecretVector<F> scales;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].is_affine()) {
      affine[i] = {points[i].x, points[i].y};
    } else if (!points[i].is_identity()) {
      others.push_back(i);
      scales.push_back(points[i].z);
    }
  }
  invert_all<F>(scales);
  for (size_t j = 0; const size_t i : others)
    affine[i] = rescaled(points[i].x, points[i].y, scales[j++]);
  return affine;
}

}  // namespace abebench::pairing
