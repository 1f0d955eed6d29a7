// The kernels of wide.h. All lanes take the same steps, so a scalar is cut into signed windows of a
// fixed width, and a lane whose digit is zero sits that addition out.
#include "abebench/pairing/x86/kernels.h"

#include "abebench/pairing/hashing.h"
#include "abebench/pairing/x86/lanes.h"

namespace abebench::pairing {
namespace {

constexpr size_t kWindow = 4, kEntries = 1 << (kWindow - 1);

// From -7 to 8, or their negatives. The lowest is first.
struct Windows {
  Windows() = default;
  explicit Windows(const SignedLimbs& k) : size(bit_length(k.magnitude) / kWindow + 1) {
    for (size_t i = 0, carry = 0; i < size; ++i) {
      const size_t window = bits_at(k.magnitude, i * kWindow, kWindow) + carry;
      carry = window > kEntries;
      digits[i] = (k.negative ? -1 : 1) * static_cast<int>(window - (carry << kWindow));
    }
  }

  std::array<int8_t, 256 / kWindow + 1> digits{};
  size_t size = 0;
};

template <class F>
class LaneSum {
 public:
  void twice() {
    if (started_) sum_ = doubled(sum_);
  }

  void add(Affine<F>& q, Mask active, Mask negated) {
    q.y = select(negated, -q.y, q.y);
    // With z = 0 in all lanes, the sum would be q. But that z may mark a lane as gone wrong.
    if (const Mask going_on = active & started_; going_on && !sum_.is_identity())
      take(going_on, sum_ + q);
    if (const Mask starting = active & ~started_) take(starting, {q.x, q.y, F::one()});
    started_ |= active;
  }

  const Jacobian<F>& sum() const { return sum_; }

 private:
  void take(Mask where, const Jacobian<F>& p) {
    if (where == kEveryLane) return void(sum_ = p);
    sum_.x = select(where, p.x, sum_.x);
    sum_.y = select(where, p.y, sum_.y);
    sum_.z = select(where, p.z, sum_.z);
  }

  Jacobian<F> sum_{};
  Mask started_ = 0;
};

template <class F>
std::vector<Jacobian<typename F::One>> scatter(const Jacobian<F>& p, size_t count) {
  const auto x = p.x.scatter(), y = p.y.scatter(), z = p.z.scatter();
  std::vector<Jacobian<typename F::One>> points;
  for (size_t i = 0; i < count; ++i) points.push_back({x[i], y[i], z[i]});
  return points;
}

// Lanes beyond the last sum repeat it.
template <class Law>
const Multiple<Law>& term_of(const Sums<Law>& sums, size_t lane, size_t index) {
  return sums.terms[std::min(lane, sums.size() - 1) * sums.width + index];
}

// The terms in G1 that have no comb. Each has two halves, by the endomorphism.
template <class Law, class F>
class PointTerms {
 public:
  explicit PointTerms(const Sums<Law>& sums) {
    std::vector<Jacobian<F>> multiples;
    for (size_t index = 0; index < sums.width; ++index) {
      if (sums.terms[index].point) add_term(sums, index, multiples);
    }
    static const F beta(Law::beta());
    tables_[0] = to_affine<F>(multiples);
    for (const Affine<F>& p : tables_[0]) tables_[1].push_back({p.x * beta, p.y});
  }

  size_t bits() const { return windows_ == 0 ? 0 : (windows_ - 1) * kWindow + 1; }

  void add_to(LaneSum<F>& total, size_t bit) const {
    if (bit % kWindow != 0) return;
    for (size_t half = 0; half < scalars_.size(); ++half) {
      const Affine<F>* table = &tables_[half % 2][half / 2 * kEntries];
      Affine<F> q;
      Mask active = 0, negated = 0;
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const int digit = scalars_[half][lane].digits[bit / kWindow];
        const Affine<F>& entry = table[std::max(std::abs(digit), 1) - 1];
        q.x.copy_lane(lane, entry.x);
        q.y.copy_lane(lane, entry.y);
        active |= (digit != 0) << lane;
        negated |= (digit < 0) << lane;
      }
      total.add(q, active, negated);
    }
  }

 private:
  void add_term(const Sums<Law>& sums, size_t index, std::vector<Jacobian<F>>& multiples) {
    const auto coordinate = [&](auto member) {
      return F::gather([&](size_t lane) { return term_of(sums, lane, index).point->*member; });
    };
    using Point = typename Law::Value;
    const Jacobian<F> p = {coordinate(&Point::x), coordinate(&Point::y), coordinate(&Point::z)};
    const size_t first = multiples.size();
    multiples.push_back(p);
    for (size_t k = 2; k <= kEntries; ++k)
      multiples.push_back(k % 2 ? multiples.back() + p : doubled(multiples[first + k / 2 - 1]));

    scalars_.resize(scalars_.size() + 2);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const auto halves = split_scalar<Law>(term_of(sums, lane, index).k);
      for (size_t half = 0; half < 2; ++half) {
        Windows& windows = scalars_[scalars_.size() - 2 + half][lane] = Windows(halves[half]);
        windows_ = std::max(windows_, windows.size);
      }
    }
  }

  std::vector<Affine<F>> tables_[2];
  std::vector<std::array<Windows, kLanes>> scalars_;
  size_t windows_ = 0;
};

template <class Law, class F>
class CombTerms {
  using Comb = SignedComb<Law>;

 public:
  explicit CombTerms(const Sums<Law>& sums) {
    for (size_t index = 0; index < sums.width; ++index) {
      if (!sums.terms[index].comb) continue;
      auto& lanes = digits_.emplace_back();
      for (size_t lane = 0; lane < kLanes; ++lane)
        lanes[lane] = sums.terms[index].comb->digits(term_of(sums, lane, index).k);
    }
  }

  size_t bits() const { return digits_.empty() ? 0 : Comb::kSpacing; }

  void add_to(LaneSum<F>& total, size_t bit) const {
    if (bit >= Comb::kSpacing) return;
    for (const auto& lanes : digits_) {
      Affine<F> q = {F::gather([&](size_t lane) { return lanes[lane][bit].entry->x; }),
                     F::gather([&](size_t lane) { return lanes[lane][bit].entry->y; })};
      Mask negated = 0;
      for (size_t lane = 0; lane < kLanes; ++lane) negated |= lanes[lane][bit].negated << lane;
      total.add(q, kEveryLane, negated);
    }
  }

 private:
  std::vector<std::array<typename Comb::Digits, kLanes>> digits_;
};

template <class F, class... Terms>
auto sum_of(size_t count, const Terms&... terms) {
  LaneSum<F> total;
  for (size_t bit = std::max({terms.bits()...}); bit-- > 0;) {
    total.twice();
    (terms.add_to(total, bit), ...);
  }
  return scatter(total.sum(), count);
}

}  // namespace

template <class C>
WideKernels<C, X86Arithmetic<C>> ifma_kernels() {
  using A = X86Arithmetic<C>;
  using G1 = G1Law<C, A>;
  using G2 = G2Law<C, A>;
  using F = Lanes<A>;
  return {[](const Sums<G1>& sums) {
            return sum_of<F>(sums.size(), PointTerms<G1, F>(sums), CombTerms<G1, F>(sums));
          },
          [](const Sums<G2>& sums) {
            return sum_of<Lanes2<A>>(sums.size(), CombTerms<G2, Lanes2<A>>(sums));
          },
          [](std::span<const Pair<Fp<A>>> u) {
            const auto at = [&](size_t lane) { return u[std::min(lane, u.size() - 1)]; };
            const Pair<F> all = {F::gather([&](size_t lane) { return at(lane).first; }),
                                 F::gather([&](size_t lane) { return at(lane).second; })};
            return scatter(map_to_group<G1>(all), u.size());
          }};
}

template WideKernels<Bn254, X86Arithmetic<Bn254>> ifma_kernels<Bn254>();
template WideKernels<Bls12381, X86Arithmetic<Bls12381>> ifma_kernels<Bls12381>();

}  // namespace abebench::pairing
