// Choices without branches, so that one formula serves a field and x86/lanes.h alike.
#pragma once

#include "abebench/pairing/field/fp2.h"

namespace abebench::pairing {

// A bit for each lane. A single element is the same in every lane.
using Mask = uint8_t;
constexpr Mask kEveryLane = 0xff;

template <class F>
F select(Mask where, const F& there, const F& elsewhere) {
  return where ? there : elsewhere;
}

template <class F>
Mask where_equal(const F& a, const F& b) {
  return a == b ? kEveryLane : 0;
}

// The sign of RFC 9380, Section 4.1.
template <class A>
Mask where_odd(const Fp<A>& a) {
  return a.integer()[0] % 2 == 1 ? kEveryLane : 0;
}
template <class A>
Mask where_odd(const Fp2<A>& a) {
  return where_odd(a.c0 == Fp<A>{} ? a.c1 : a.c0);
}

template <class F>
struct Root {
  F root;
  Mask exists;
};

template <class F>
Root<F> try_root(const F& x) {
  const F root = inverse_root(x) * x;
  return {root, where_equal(square(root), x)};
}
template <class A>
Root<Fp2<A>> try_root(const Fp2<A>& x) {
  const auto root = square_root(x);
  return {root.value_or(x), root ? kEveryLane : Mask{0}};
}

}  // namespace abebench::pairing
