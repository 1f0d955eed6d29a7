// The Miller loop of ate.h, over residues. Its value differs by a factor in Fp, which the final
// exponentiation removes.
#pragma once

#include "abebench/pairing/ifma/residue_laws.h"

ABEBENCH_BEGIN_LANES

template <class C, class A>
struct ResidueMiller {
  using F = Fp2<A>;
  using Step = typename Ate<C, F>::Step;

  struct Line {
    Residue2 y, x;
    Complex<Sum<1, 1>> constant;
  };

  class Walk {
   public:
    explicit Walk(const Affine<F>& q)
        : q_(q), x_(to_residues(q.x)), y_(to_residues(q.y)), t_{x_, y_, residue_one<F>()} {}

    Line next(Step step) {
      if (step == Step::tangent) return tangent();
      if (step != Step::chord) {
        q_ = -Ate<C, F>::psi(q_);
        x_ = to_residues(q_.x);
        y_ = to_residues(q_.y);
      }
      return chord();
    }

   private:
    [[gnu::noinline]] Line tangent() {
      Reducer<A, std::array<Residue2, 5>> first;
      begin_doubling<C>(first, t_);
      first << scaled<3>(square(t_.x));
      const auto [yy, e, yz, xy, xx] = first.finish();
      Reducer<A, Projective<Residue2>> second;
      end_doubling(second, yy, e, yz, xy);
      second.finish(t_);
      return {yz, xx, yy - e};
    }

    [[gnu::noinline]] Line chord() {
      const Residue& one = residue_one<Fp<A>>();
      Reducer<A, std::array<Residue2, 2>> first;
      first << dot(t_.y, one, -y_, t_.z) << dot(t_.x, one, -x_, t_.z);
      const auto [theta, lambda] = first.finish();
      Reducer<A, std::array<Residue2, 3>> second, third;
      second << square(theta) << square(lambda) << dot(theta, x_, -lambda, y_);
      const auto [theta2, lambda2, constant] = second.finish();
      third << dot(lambda, lambda2) << dot(t_.x, lambda2) << dot(t_.z, theta2);
      const auto [lambda3, g, z_theta2] = third.finish();
      const auto h = lambda3 + z_theta2 - scaled<2>(g);
      Reducer<A, Projective<Residue2>> last;
      last << dot(h, lambda) << dot(g - h, theta, -t_.y, lambda3) << dot(t_.z, lambda3);
      last.finish(t_);
      return {lambda, theta, {{constant.c0.m, constant.c0.n}, {constant.c1.m, constant.c1.n}}};
    }

    Affine<F> q_;
    Residue2 x_, y_;
    Projective<Residue2> t_;
  };

  static SecretVector<Line> lines(const Affine<F>& q) {
    Walk walk(q);
    SecretVector<Line> all;
    all.reserve(Ate<C, F>::steps().size());
    for (const Step step : Ate<C, F>::steps()) all.push_back(walk.next(step));
    return all;
  }

  // One pairing of a product. Its lines are precomputed (`ready`), or made as needed (`walk`).
  struct Factor {
    Factor(const Affine<Fp<A>>& p, const Line* lines)
        : minus_x(to_residues(-p.x)), y(to_residues(p.y)), ready(lines) {}
    Factor(const Affine<Fp<A>>& p, const Affine<F>& q) : Factor(p, nullptr) { walk.emplace(q); }

    // The stored lines of a long product do not fit in the caches.
    void prefetch() const {
      for (size_t i = 0; ready && i < sizeof(Line); i += sizeof(Vector))
        __builtin_prefetch(reinterpret_cast<const char*>(ready) + i);
    }

    Residue minus_x, y;
    std::optional<Walk> walk;
    const Line* ready;
  };

  // A line, with the first argument of its pairing put in.
  struct Value {
    std::array<Residue2, 2> y_and_x;
    Complex<Sum<1, 1>> constant;
  };

  [[gnu::noinline]] static void evaluate(Value& value, const Line& line, const Factor& at) {
    Reducer<A, std::array<Residue2, 2>> out;
    out << dot(line.y, at.y) << dot(line.x, at.minus_x);
    out.finish(value.y_and_x);
    value.constant = line.constant;
  }

  static void multiply(Residue12<A>& f, const Value& value) {
    const auto& [y, x] = value.y_and_x;
    if constexpr (C::kIsBn) {
      multiply_by_line<1>(f, f, y, x, value.constant);
    } else {
      multiply_by_line<2>(f, f, value.constant, x, y);
    }
  }

  // Each line is made before the one before it is used, so that the two overlap in the processor.
  static Residue12<A> miller_loop(std::span<Factor> factors) {
    Residue12<A> f = Residue12<A>::one();
    Value values[2];
    size_t made = 0;
    for (const Step step : Ate<C, F>::steps()) {
      for (Factor& factor : factors) {
        factors[(made + 2) % factors.size()].prefetch();
        if (factor.walk) {
          evaluate(values[made % 2], factor.walk->next(step), factor);
        } else {
          evaluate(values[made % 2], *factor.ready++, factor);
        }
        if (made++ == 0) continue;
        multiply(f, values[made % 2]);
        if (step == Step::tangent && &factor == factors.data()) square(f, f);
      }
    }
    if (made > 0) multiply(f, values[(made + 1) % 2]);
    return conjugate(f);
  }
};

ABEBENCH_END_LANES
