// Square roots for p = 3 mod 4, and the signs that tell the two roots apart.
#pragma once

#include "abebench/pairing/field/fp2.h"

namespace abebench::pairing {

template <class F>
struct Root {
  F root;
  Mask exists;
};

// Replaces each x by inverse_root(x). A back end may have a faster way for many.
template <class A>
void inverse_roots(std::span<Fp<A>> all) {
  for (Fp<A>& x : all) x = inverse_root(x);
}

template <class A>
using InverseRoots = void (*)(std::span<Fp<A>>);

template <class A>
SecretVector<Root<Fp<A>>> try_roots(const SecretVector<Fp<A>>& all, InverseRoots<A> invert) {
  SecretVector<Fp<A>> inverses = all;
  invert(inverses);
  SecretVector<Root<Fp<A>>> roots;
  for (size_t i = 0; i < all.size(); ++i) {
    const Fp<A> root = inverses[i] * all[i];
    roots.push_back({root, where_equal(square(root), all[i])});
  }
  return roots;
}

// One coefficient of the root has the square d or -d, where d = (c0 + sqrt(norm)) / 2.
template <class A>
SecretVector<Root<Fp2<A>>> try_roots(const SecretVector<Fp2<A>>& all, InverseRoots<A> invert) {
  SecretVector<Fp<A>> norms, d;
  for (const Fp2<A>& a : all) norms.push_back(norm(a));
  const auto lengths = try_roots(norms, invert);
  for (size_t i = 0; i < all.size(); ++i)
    d.push_back(half(all[i].c0 + select(where_zero(all[i].c1), all[i].c0, lengths[i].root)));
  SecretVector<Fp<A>> t = d;
  invert(t);
  SecretVector<Root<Fp2<A>>> roots;
  for (size_t i = 0; i < all.size(); ++i) {
    const Fp<A> x = t[i] * d[i], y = half(t[i] * all[i].c1);
    const Fp2<A> root = select(where_equal(square(x), d[i]), Fp2<A>{x, y}, Fp2<A>{-y, x});
    roots.push_back({root, lengths[i].exists});
  }
  return roots;
}

template <class F>
Root<F> try_root(const F& x) {
  const F root = inverse_root(x) * x;
  return {root, where_equal(square(root), x)};
}
template <class A>
Root<Fp2<A>> try_root(const Fp2<A>& x) {
  return try_roots(SecretVector<Fp2<A>>{x}, inverse_roots<A>)[0];
}

// The sign of RFC 9380, Section 4.1.
template <class A>
Mask where_odd(const Fp<A>& a) {
  return where(a.integer()[0] % 2);
}
template <class A>
Mask where_odd(const Fp2<A>& a) {
  return where_odd(select(where_zero(a.c0), a.c1, a.c0));
}

// The sign of a compressed point: whether this is the larger of a and -a, as integers.
template <class A>
Mask where_larger(const Fp<A>& a) {
  typename A::Value difference = halved(A::kP);
  return where(PortableWords::subtract(difference, a.integer()));
}
template <class A>
Mask where_larger(const Fp2<A>& a) {
  return where_larger(select(where_zero(a.c1), a.c0, a.c1));
}

}  // namespace abebench::pairing
