// Fp2 over residues, and what lets one formula serve both fields: dot() and Reducer.
#pragma once

#include "abebench/pairing/field/fp2.h"
#include "abebench/pairing/ifma/residue.h"

ABEBENCH_BEGIN_LANES

// Of Sums or of Products, which need not have one bound.
template <class Real, class Imaginary = Real>
struct Complex {
  Real c0;
  Imaginary c1;
};
using Residue2 = Complex<Residue>;

template <class Real, class Imaginary>
ABEBENCH_INLINE Complex<Real, Imaginary> complex(const Real& c0, const Imaginary& c1) {
  return {c0, c1};
}

template <class... X, class... Y>
ABEBENCH_INLINE auto operator+(const Complex<X...>& x, const Complex<Y...>& y) {
  return complex(x.c0 + y.c0, x.c1 + y.c1);
}
template <class... X, class... Y>
ABEBENCH_INLINE auto operator-(const Complex<X...>& x, const Complex<Y...>& y) {
  return complex(x.c0 - y.c0, x.c1 - y.c1);
}
template <class... X>
ABEBENCH_INLINE auto operator-(const Complex<X...>& x) {
  return complex(-x.c0, -x.c1);
}
template <class... X>
ABEBENCH_INLINE auto conjugate(const Complex<X...>& x) {
  return complex(x.c0, -x.c1);
}
template <class... X>
ABEBENCH_INLINE auto times_xi(const Complex<X...>& x) {
  return complex(x.c0 - x.c1, x.c0 + x.c1);
}
template <class... X>
ABEBENCH_INLINE auto times_conjugate_xi(const Complex<X...>& x) {
  return complex(x.c0 + x.c1, x.c1 - x.c0);
}
ABEBENCH_INLINE Residue2 negated_where(Mask where, const Residue2& x) {
  return {negated_where(where, x.c0), negated_where(where, x.c1)};
}

// The second factor of a product in Fp2. Additions cost as much as multiplications here, so the
// four products go straight into their sums, and Karatsuba's method would be a loss.
template <int kWeight>
struct Factor2 {
  template <int kLarger>
  ABEBENCH_INLINE operator Factor2<kLarger>() const {
    static_assert(kLarger >= kWeight);
    return {{c0.m, c0.n}, {c1.m, c1.n}, {minus_c1.m, minus_c1.n}};
  }

  Factor<kWeight> c0, c1, minus_c1;
};

template <int A, int B>
ABEBENCH_INLINE Factor2<std::max(A, B)> join(Factor<A> c0, Factor<B> c1, Factor<B> minus_c1) {
  return {{c0.m, c0.n}, {c1.m, c1.n}, {minus_c1.m, minus_c1.n}};
}
template <class... X>
ABEBENCH_INLINE auto factor(const Complex<X...>& x) {
  return join(factor(x.c0), factor(x.c1), factor(-x.c1));
}
template <int kWeight>
ABEBENCH_INLINE const Factor2<kWeight>& factor(const Factor2<kWeight>& x) {
  return x;
}

// sum + a b + c d + ..., in either field.
template <class Total>
ABEBENCH_INLINE Total add_products(const Total& sum) {
  return sum;
}
template <class Total, class X, class Y, class... Rest>
ABEBENCH_INLINE auto add_products(const Total& sum, const X& x, const Y& y, const Rest&... rest) {
  const auto& by = factor(y);
  if constexpr (requires { by.c1; }) {
    return add_products(complex(add_products(sum.c0, x.c0, by.c0, x.c1, by.minus_c1),
                                add_products(sum.c1, x.c0, by.c1, x.c1, by.c0)),
                        rest...);
  } else if constexpr (requires { x.c1; }) {
    return add_products(complex(add_products(sum.c0, x.c0, by), add_products(sum.c1, x.c1, by)),
                        rest...);
  } else {
    return add_products(add_product(sum, factor(x), by), rest...);
  }
}

// a b + c d + ..., unreduced. In Fp2, a second factor may be real.
template <class First, class... Rest>
ABEBENCH_INLINE auto dot(const First& first, const Rest&... rest) {
  return add_products(std::conditional_t<requires { first.c1; }, Complex<Product<0>>, Product<0>>{},
                      first, rest...);
}

template <class Total, class... X>
ABEBENCH_INLINE auto add_square(const Total& sum, const Complex<X...>& x) {
  return complex(add_products(sum.c0, x.c0 + x.c1, x.c0 - x.c1),
                 add_products(sum.c1, x.c0 + x.c0, x.c1));
}
template <class... X>
ABEBENCH_INLINE auto square(const Complex<X...>& x) {
  return add_square(Complex<Product<0>>{}, x);
}

// xi x^2.
ABEBENCH_INLINE auto xi_square(const Residue2& x) {
  const auto real = dot(x.c0 + x.c1, x.c0 - x.c1);
  return complex(add_products(real, x.c0 + x.c0, -x.c1), add_products(real, x.c0 + x.c0, x.c1));
}

// Takes products one by one, and reduces them together into the Residues of which an Out consists.
template <class A, class Out>
class Reducer {
 public:
  template <int kPlus, int kMinus>
  ABEBENCH_INLINE Reducer& operator<<(const Product<kPlus, kMinus>& x) {
    pending_[size_++] = Residues<A>::begin(x);
    return *this;
  }
  template <class... X>
  ABEBENCH_INLINE Reducer& operator<<(const Complex<X...>& x) {
    return *this << x.c0 << x.c1;
  }

  // `out` may be an operand of the products.
  ABEBENCH_INLINE void finish(Out& out) const {
    Residues<A>::template finish<kSize>(pending_, reinterpret_cast<Residue*>(&out));
  }
  ABEBENCH_INLINE Out finish() const {
    Out out;
    finish(out);
    return out;
  }

 private:
  static constexpr size_t kSize = sizeof(Out) / sizeof(Residue);

  size_t size_ = 0;
  Pending pending_[kSize];
};

template <class A>
Residue to_residues(const Fp<A>& x) {
  return Residues<A>::from(x);
}
template <class A>
Residue2 to_residues(const Fp2<A>& x) {
  return {to_residues(x.c0), to_residues(x.c1)};
}
template <class A>
Fp<A> to_field(const Residue& x) {
  return Residues<A>::to_field(x);
}
template <class A>
Fp2<A> to_field(const Residue2& x) {
  return {to_field<A>(x.c0), to_field<A>(x.c1)};
}

template <class F>
const auto& residue_one() {
  static const auto one = to_residues(F::one());
  return one;
}

ABEBENCH_END_LANES
