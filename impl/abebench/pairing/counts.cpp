#include "abebench/pairing/counts.h"

#include "abebench/pairing/ate.h"
#include "abebench/pairing/field/fp2.h"

namespace abebench::pairing {
namespace {

enum Kind {
  mul,
  sqr,
  mul_e,
  sqr_e,
  red,
  xi,
  add,
  inv,
  fp_mul,
  base_mul,
  base_red,
  base_add,
  base_inv
};
constexpr std::array kNames = {"mul",      "sqr",      "mul_e",   "sqr_e",  "red",
                               "xi",       "add",      "inv",     "fp_mul", "base_mul",
                               "base_red", "base_add", "base_inv"};

// Field elements are plain values, with no room for a counter of their own.
thread_local std::array<int64_t, kNames.size()> tally;

template <class T>
T noted(Kind kind, int count, const T& result) {
  tally[kind] += count;
  return result;
}

template <class A>
struct CountedArithmetic : A {
  using typename A::Double;
  using typename A::Value;

  template <class T>
  static T sum(const T& result) {
    return noted(base_add, sizeof(T) / sizeof(Value), result);
  }
  [[gnu::noinline]] static auto add(const auto& a, const auto& b) { return sum(A::add(a, b)); }
  [[gnu::noinline]] static auto subtract(const auto& a, const auto& b) {
    return sum(A::subtract(a, b));
  }
  static Value add_lazy(const Value& a, const Value& b) { return sum(A::add_lazy(a, b)); }
  static Double subtract_exact(const Double& a, const Double& b) {
    return sum(A::subtract_exact(a, b));
  }
  static Value half(const Value& a) { return sum(A::half(a)); }
  static Value invert(const Value& a) { return noted(base_inv, 1, A::invert(a)); }

  static Double multiply_wide(const Value& a, const Value& b) {
    return noted(base_mul, 1, A::multiply_wide(a, b));
  }
  static Value reduce(const Double& a) { return noted(base_red, 1, A::reduce(a)); }
  static Value multiply(const Value& a, const Value& b) { return reduce(multiply_wide(a, b)); }

  template <class Both>
  static Both multiply(const Value& a, const Value& b, const Value& c, const Value& d) {
    return {{multiply(a, b)}, {multiply(c, d)}};
  }
  template <class Both>
  static Both multiply_wide(const Value& a, const Value& b, const Value& c, const Value& d) {
    return {multiply_wide(a, b), multiply_wide(c, d)};
  }
  template <class Both>
  static Both reduce(const Double& a, const Double& b) {
    return {{reduce(a)}, {reduce(b)}};
  }
};

template <class F>
struct Counted {
  using Base = typename F::Base;
  using Self = Counted;

  struct Wide {
    friend Wide operator+(const Wide& a, const Wide& b) { return {noted(add, 2, a.x + b.x)}; }
    friend Wide operator-(const Wide& a, const Wide& b) { return {noted(add, 2, a.x - b.x)}; }
    friend Wide times_xi(const Wide& a) { return {noted(xi, 1, times_xi(a.x))}; }
    friend Self reduce(const Wide& a) { return {noted(red, 1, reduce(a.x))}; }

    typename F::Wide x;
  };

  static Self one() { return {F::one()}; }
  friend bool operator==(const Self&, const Self&) = default;
  friend Self operator+(const Self& a, const Self& b) { return {noted(add, 1, a.x + b.x)}; }
  friend Self operator-(const Self& a, const Self& b) { return {noted(add, 1, a.x - b.x)}; }
  friend Self operator-(const Self& a) { return {noted(add, 1, -a.x)}; }
  friend Self half(const Self& a) { return {noted(add, 1, half(a.x))}; }
  friend Self conjugate(const Self& a) { return {conjugate(a.x)}; }  // One addition, in Fp.
  friend Self times_xi(const Self& a) { return {noted(xi, 1, times_xi(a.x))}; }
  friend Self times_conjugate_xi(const Self& a) { return {noted(xi, 1, times_conjugate_xi(a.x))}; }
  friend Self operator*(const Self& a, const Self& b) { return {noted(mul, 1, a.x * b.x)}; }
  friend Self operator*(const Self& a, const Base& b) { return {noted(fp_mul, 2, a.x * b)}; }
  friend Self square(const Self& a) { return {noted(sqr, 1, square(a.x))}; }
  friend Self inverse(const Self& a) { return {noted(inv, 1, inverse(a.x))}; }
  friend Wide square_wide(const Self& a) { return {noted(sqr_e, 1, square_wide(a.x))}; }
  friend Wide multiply_wide(const Self& a, const Self& b) {
    return {noted(mul_e, 1, multiply_wide(a.x, b.x))};
  }
  // Two sums, a product, and two wide differences.
  friend Wide middle_term(const Self& a, const Self& b, const Self& c, const Self& d,
                          const Wide& ac, const Wide& bd) {
    return {noted(add, 6, noted(mul_e, 1, middle_term(a.x, b.x, c.x, d.x, ac.x, bd.x)))};
  }

  F x;
};

template <class C>
std::map<std::string, Counts> count() {
  using F = Counted<Fp2<CountedArithmetic<Arithmetic<PortableWords, C::kP>>>>;
  using Pairing = Ate<C, F>;
  std::map<std::string, Counts> all;
  const auto run = [&](const char* name, auto operation) {
    tally = {};
    operation();
    for (size_t kind = 0; kind < tally.size(); ++kind) all[name][kNames[kind]] = tally[kind];
  };

  // Only degenerate operands change a count, so these points need not lie on the curve.
  const F a = times<3>(times_xi(F::one())) + F::one(), b = square(a), c = a * b;
  const Affine<typename F::Base> p = {a.x.c0, a.x.c1};
  const Affine<F> q = {b, c};
  const Fp6<F> x = {a, b, c};
  const Fp12<F> f = {x, x * x}, g = Pairing::final_exponentiation(f);
  const auto lines = Pairing::lines(Pairing::psi(q));
  typename Pairing::Walk walk(q);
  const typename Pairing::Factor at(p, q);
  const auto loop = [&](auto... second) {
    std::array factors = {typename Pairing::Factor(p, second)...};
    return Pairing::miller_loop(factors);
  };

  run("fp2_add", [&] { a + b; });
  run("fp2_mul", [&] { a* b; });
  run("fp2_sqr", [&] { square(a); });
  run("fp2_inv", [&] { inverse(a); });
  run("fp4_sqr", [&] { square_fp4(a, b); });
  run("fp6_add", [&] { x + x; });
  run("fp6_mul", [&] { x* x; });
  run("fp6_sqr", [&] { reduce(square_wide(x)); });
  run("fp6_inv", [&] { inverse(x); });
  run("fp12_mul", [&] { f* g; });
  run("fp12_sqr", [&] { square(f); });
  run("fp12_inv", [&] { inverse(f); });
  run("cyclotomic_sqr", [&] { cyclotomic_square(g); });
  run("cyclotomic_inv", [&] { conjugate(g); });
  run("sparse_mul", [&] { C::kIsBn ? multiply_013(f, a, b, c) : multiply_023(f, a, b, c); });
  run("doubling", [&] { Pairing::evaluate(walk.tangent(), at); });
  run("addition", [&] { Pairing::evaluate(walk.chord(), at); });
  run("frobenius", [&] { Pairing::psi(q); });
  run("power_z", [&] { Pairing::power_z(g); });
  run("miller_loop", [&] { loop(q); });
  run("final_exp", [&] { Pairing::final_exponentiation(f); });
  run("pairing", [&] { Pairing::final_exponentiation(loop(q)); });
  run("extra_pairing", [&] { loop(q, q); });
  run("extra_fixed_pairing", [&] { loop(q, lines.data()); });
  for (const char* extra : {"extra_pairing", "extra_fixed_pairing"}) {
    for (auto& [kind, count] : all[extra]) count -= all["miller_loop"][kind];
  }
  return all;
}

}  // namespace

std::map<std::string, Counts> count_operations(Curve curve) {
  return with_curve(curve, []<class C>(C) { return count<C>(); });
}

}  // namespace abebench::pairing
