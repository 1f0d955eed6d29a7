// The optimal ate pairing of the NEON paper (Sánchez and Rodríguez-Henríquez), Section 5, for a
// curve C over any type F with the operations of Fp2. docs/deviations.md lists where the printed
// formulas had to be corrected.
#pragma once

#include "abebench/pairing/curves.h"
#include "abebench/pairing/field/cyclotomic.h"
#include "abebench/pairing/point.h"

namespace abebench::pairing {

template <class C, class F>
struct Ate {
  using Base = typename F::Base;

  // x b', where b' is the twist's constant.
  static F times_twist_b(const F& x) {
    static_assert(!C::kIsBn || C::kB == 2);
    return C::kIsBn ? times_conjugate_xi(x) : times<C::kB>(times_xi(x));
  }

  // The curve's Frobenius map, carried over to points of the twist.
  static Affine<F> psi(const Affine<F>& q) {
    const auto& [of_x, of_y] = psi_factors();
    return {conjugate(q.x) * of_x, conjugate(q.y) * of_y};
  }
  static const Pair<F>& psi_factors() {
    static const Pair<F> factors = [] {
      const auto& g = frobenius_factors<F>();
      return C::kIsBn ? Pair<F>{g[2], g[3]} : Pair<F>{inverse(g[2]), inverse(g[3])};
    }();
    return factors;
  }

  // A line of the Miller loop. Its value at P is y P.y - x P.x + constant, with each term times a
  // power of w, the generator of Fp12.
  struct Line {
    F y, x, constant;
  };

  // A BN curve's loop ends with the lines through psi(Q) and -psi^2(Q).
  enum class Step { tangent, chord, first_end, second_end };

  static const std::vector<Step>& steps() {
    static const std::vector<Step> all = [] {
      std::vector<Step> steps;
      for (size_t bit = bit_length(C::kLoop) - 1; bit-- > 0;) {
        steps.push_back(Step::tangent);
        if (bits_at(C::kLoop, bit, 1)) steps.push_back(Step::chord);
      }
      if (C::kIsBn) steps.insert(steps.end(), {Step::first_end, Step::second_end});
      return steps;
    }();
    return all;
  }

  // Steps through the multiples T = (x / z, y / z) of Q, and gives their lines. In: Q is not 0.
  class Walk {
   public:
    explicit Walk(const Affine<F>& q) : q_(q), x_(q.x), y_(q.y), z_(F::one()) {}

    Line next(Step step) {
      if (step == Step::tangent) return tangent();
      // The loop's parameter 6z + 2 is negative, so the last two lines need -T. Using -psi(Q) and
      // psi^2(Q) instead gives their conjugates, which miller_loop undoes when it conjugates f.
      if (step != Step::chord) q_ = -psi(q_);
      return chord();
    }

    [[gnu::noinline]] Line tangent() {
      const F yy = square(y_), zz = square(z_), e = times<3>(times_twist_b(zz)), f = times<3>(e);
      const Line line = {square(y_ + z_) - yy - zz, times<3>(square(x_)), yy - e};
      x_ = half(x_ * y_) * (yy - f);
      y_ = reduce(square_wide(half(yy + f)) - times<3>(square_wide(e)));
      z_ = yy * line.y;
      return line;
    }

    [[gnu::noinline]] Line chord() {
      const F theta = y_ - q_.y * z_, lambda = x_ - q_.x * z_;
      const F lambda2 = square(lambda), lambda3 = lambda * lambda2, g = x_ * lambda2;
      const F h = lambda3 + z_ * square(theta) - times<2>(g);
      x_ = lambda * h;
      y_ = reduce(multiply_wide(theta, g - h) - multiply_wide(y_, lambda3));
      z_ = z_ * lambda3;
      return {lambda, theta, reduce(multiply_wide(theta, q_.x) - multiply_wide(lambda, q_.y))};
    }

   private:
    Affine<F> q_;
    F x_, y_, z_;
  };

  static SecretVector<Line> lines(const Affine<F>& q) {
    Walk walk(q);
    SecretVector<Line> all;
    for (const Step step : steps()) all.push_back(walk.next(step));
    return all;
  }

  // One pairing of a product. Its lines are precomputed (`ready`), or made as needed (`walk`).
  struct Factor {
    Factor(const Affine<Base>& p, const Affine<F>& q) : minus_x(-p.x), y(p.y), walk(q) {}
    Factor(const Affine<Base>& p, const Line* lines) : minus_x(-p.x), y(p.y), ready(lines) {}

    Base minus_x, y;
    std::optional<Walk> walk;
    const Line* ready = nullptr;
  };

  static Pair<F> evaluate(const Line& line, const Factor& at) {
    return {line.y * at.y, line.x * at.minus_x};
  }

  static Fp12<F> times_line(const Fp12<F>& f, const Line& line, const Factor& at) {
    const auto [y, x] = evaluate(line, at);
    if constexpr (C::kIsBn) {
      return multiply_013(f, y, x, line.constant);
    } else {
      return multiply_023(f, line.constant, x, y);
    }
  }

  // Algorithm 8, up to its final exponentiation. It advances the factors, so each serves once.
  static Fp12<F> miller_loop(std::span<Factor> factors) {
    Fp12<F> f = Fp12<F>::one();
    bool started = false;
    for (const Step step : steps()) {
      if (step == Step::tangent && std::exchange(started, true)) f = square(f);
      for (Factor& factor : factors) {
        f = factor.walk ? times_line(f, factor.walk->next(step), factor)
                        : times_line(f, *factor.ready++, factor);
      }
    }
    return conjugate(f);
  }

  // These two take any type T with the operations of Fp12.
  template <class T>
  static T power_z(const T& g) {
    return conjugate(cyclotomic_power<C::kMinusZ>(g));
  }

  // The power (p^12 - 1) / r, times 2z (6z^2 + 3z + 1) for a BN curve (Fuentes-Castañeda, Knapp and
  // Rodríguez-Henríquez, 2011), and times 3 for a BLS curve (Hayashida, Hayasaka and Teruya, 2020).
  template <class T>
  static T final_exponentiation(const T& f) {
    const T unitary = conjugate(f) * inverse(f), g = frobenius(frobenius(unitary)) * unitary;
    if constexpr (C::kIsBn) {
      const T g2z = cyclotomic_square(power_z(g)), g6z = cyclotomic_square(g2z) * g2z,
              g6zz = power_z(g6z), a = power_z(cyclotomic_square(g6zz)) * g6zz * g6z,
              b = a * conjugate(g2z);
      return frobenius(frobenius(frobenius(b * conjugate(g)) * a) * b) * a * g6zz * g;
    } else {
      // (z - 1)^2 (z + p) (z^2 + p^2 - 1) + 3.
      const T a = power_z(g) * conjugate(g), b = power_z(a) * conjugate(a),
              c = power_z(b) * frobenius(b);
      return power_z(power_z(c)) * frobenius(frobenius(c)) * conjugate(c) * cyclotomic_square(g) *
             g;
    }
  }
};

}  // namespace abebench::pairing
