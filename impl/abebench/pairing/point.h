// Points of y^2 = x^3 + b over Fp or Fp2. No formula here needs b. Algorithm numbers are those of
// the NEON paper.
#pragma once

#include "abebench/pairing/field/fp.h"

namespace abebench::pairing {

// (0, 0), which is on no such curve, stands for the identity.
template <class F>
struct Affine {
  bool is_identity() const { return y == F{}; }
  friend Affine operator-(const Affine& p) { return {p.x, -p.y}; }

  F x, y;
};

// (x / z^2, y / z^3), or the identity if z = 0.
template <class F>
struct Jacobian {
  static Jacobian of(const Affine<F>& p) { return {p.x, p.y, p.is_identity() ? F{} : F::one()}; }
  bool is_identity() const { return z == F{}; }
  friend Jacobian operator-(const Jacobian& p) { return {p.x, -p.y, p.z}; }
  friend bool operator==(const Jacobian& p, const Jacobian& q) { return (p + -q).is_identity(); }

  // Algorithm 6, but the result is scaled so that z is halved. That takes the same products, and
  // half the additions.
  [[gnu::noinline]] friend Jacobian doubled(const Jacobian& p) {
    const auto [yy, xx] = squares(p.y, p.x);
    const F slope = xx + half(xx);
    const auto [yyyy, xyy] = square_and_product(yy, p.x, yy);
    const auto [slope2, z] = square_and_product(slope, p.y, p.z);
    const F x = slope2 - xyy - xyy;
    return {x, slope * (xyy - x) - yyyy, z};
  }

  // Algorithm 7: mixed addition.
  [[gnu::noinline]] friend Jacobian operator+(const Jacobian& p, const Affine<F>& q) {
    if (q.is_identity()) return p;
    if (p.is_identity()) return of(q);
    const F zz = square(p.z);
    const auto [zzz, x] = products(p.z, zz, q.x, zz);
    const F dx = x - p.x;
    const auto [dx2, y] = square_and_product(dx, q.y, zzz);
    return chord(p, dx, dx2, y - p.y);
  }

  [[gnu::noinline]] friend Jacobian operator+(const Jacobian& p, const Jacobian& q) {
    if (q.is_identity()) return p;
    if (p.is_identity()) return q;
    if (q.z == F::one()) return p + Affine<F>{q.x, q.y};
    const auto [pzz, qzz] = squares(p.z, q.z);
    const auto [pzzz, qzzz] = products(pzz, p.z, qzz, q.z);
    const auto [px, qx] = products(p.x, qzz, q.x, pzz);
    const auto [py, qy] = products(p.y, qzzz, q.y, pzzz);
    const F dx = qx - px;
    const auto [dx2, z] = square_and_product(dx, p.z, q.z);
    return chord({px, py, z}, dx, dx2, qy - py);
  }

  F x, y, z;

 private:
  // The sum of p and the point (p.x + dx, p.y + dy, p.z).
  static Jacobian chord(const Jacobian& p, const F& dx, const F& dx2, const F& dy) {
    if (dx == F{} && dy == F{}) return doubled(p);
    const auto [dx3, xdx2] = products(dx2, dx, dx2, p.x);
    const auto [dy2, z] = square_and_product(dy, p.z, dx);
    const F x = dy2 - dx3 - xdx2 - xdx2;
    const auto [rise, ydx3] = products(dy, xdx2 - x, p.y, dx3);
    return {x, rise - ydx3, z};
  }
};

// (x scale^2, y scale^3).
template <class F>
Affine<F> rescaled(const F& x, const F& y, const F& scale) {
  const auto [scale2, partial] = square_and_product(scale, y, scale);
  const auto [new_x, new_y] = products(x, scale2, partial, scale2);
  return {new_x, new_y};
}

// With one inversion for all, and none if all are affine already.
template <class F>
std::vector<Affine<F>> to_affine(std::span<const Jacobian<F>> points) {
  std::vector<F> scales;
  scales.reserve(points.size());
  for (const Jacobian<F>& p : points) scales.push_back(p.z == F::one() ? F{} : p.z);
  invert_all<F>(scales);
  std::vector<Affine<F>> affine;
  affine.reserve(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const Jacobian<F>& p = points[i];
    affine.push_back(p.z == F::one() ? Affine<F>{p.x, p.y} : rescaled(p.x, p.y, scales[i]));
  }
  return affine;
}

}  // namespace abebench::pairing
