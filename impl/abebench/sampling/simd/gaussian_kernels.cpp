// The vector kernels of the Gaussian sampler. They use no fused multiply-add, so that every back
// end rounds alike and accepts the same candidates.
#include <array>
#include <numbers>

#include "abebench/core/simd.h"
#include "abebench/sampling/kernels.h"

#define ABEBENCH_EACH_WAY _Pragma("GCC unroll 4") for (size_t w = 0; w < kWays; ++w)

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {
namespace {

using D = hn::ScalableTag<int64_t>;
using V = hn::Vec<D>;
using Reals = hn::ScalableTag<double>;
using R = hn::Vec<Reals>;

// Vectors that are worked on at once. They share each broadcast, and hide each other's latency.
constexpr size_t kLanes = kLanesOf<D>, kWays = HWY_MIN(4, 16 / kLanes);

// count + 1 where a < b, in the fewest instructions that do not branch. In: a, b >= 0.
HWY_INLINE V count_if_below(V count, V a, V b) {
#if HWY_TARGET == HWY_AVX3
  return hn::IfThenElse(a < b, count + hn::Set(D(), 1), count);
#elif HWY_TARGET == HWY_SCALAR
  return count - hn::ShiftRight<63>(a - b);
#else
  return count - hn::VecFromMask(D(), a < b);
#endif
}

// Counts the entries of a falling table that are above a word. The table is cut into one run for
// each lane: a scan of the runs' ends finds the word's run, and shuffles within registers then
// fetch that run's entries. No address depends on the word.
class Search {
 public:
  explicit Search(std::span<const int64_t> tail) : run_(tail.size() / kLanes + 1) {
    for (size_t lane = 0, i = 0; lane < kLanes; ++lane) {
      starts_[lane] = i;
      for (size_t j = 0; j < run_; ++j, ++i)
        entries_[j * kLanes + lane] = i < tail.size() ? tail[i] : 0;
    }
  }

  HWY_INLINE void count(V (&magnitude)[kWays], const int64_t* words) const {
    V draw[kWays], lane[kWays];
    ABEBENCH_EACH_WAY {
      draw[w] = hn::Load(D(), words + w * kLanes) & hn::Set(D(), INT64_MAX);
      lane[w] = hn::Zero(D());
    }
    const int64_t* ends = entries_ + (run_ - 1) * kLanes;  // The last is 0.
    for (size_t i = 0; i + 1 < kLanes; ++i) {
      const V end = hn::Set(D(), ends[i]);
      ABEBENCH_EACH_WAY lane[w] = count_if_below(lane[w], draw[w], end);
    }
    const auto fetch = [](const int64_t* row, V from) HWY_ATTR {
      return hn::TableLookupLanes(hn::Load(D(), row), hn::IndicesFromVec(D(), from));
    };
    ABEBENCH_EACH_WAY magnitude[w] = fetch(starts_, lane[w]);
    for (const int64_t* row = entries_; row != ends; row += kLanes) {
      ABEBENCH_EACH_WAY magnitude[w] = count_if_below(magnitude[w], draw[w], fetch(row, lane[w]));
    }
  }

 private:
  size_t run_;
  alignas(64) int64_t starts_[kLanes];
  alignas(64) int64_t entries_[kLongestTail + kLanes];  // Entry j of every run, for each j.
};

HWY_INLINE V sign_of(V x) { return hn::BroadcastSignBit(x); }

void look_up(std::span<int64_t> words, std::span<const int64_t> tail) {
  const Search search(tail);
  for (size_t i = 0; i < words.size(); i += kWays * kLanes) {
    V magnitude[kWays];
    search.count(magnitude, &words[i]);
    ABEBENCH_EACH_WAY {
      int64_t* word = &words[i + w * kLanes];
      const V sign = sign_of(hn::Load(D(), word));
      hn::Store((magnitude[w] ^ sign) - sign, D(), word);
    }
  }
}

// Taylor's series of 2^r, highest power first. For |r| <= 1/2 the rest is below 2^-52.
constexpr auto kSeries = [] {
  std::array<double, 13> terms{};
  terms[12] = 1;
  for (int i = 1; i <= 12; ++i) terms[12 - i] = terms[13 - i] * std::numbers::ln2 / i;
  return terms;
}();

// x = 2^-x. In: x from 0 to 1000.
HWY_INLINE void to_power_of_half(R (&x)[kWays]) {
  const R shift = hn::Set(Reals(), kRoundingShift);
  R power[kWays];
  V whole[kWays];
  ABEBENCH_EACH_WAY {
    const R shifted = x[w] + shift;
    whole[w] = hn::ShiftLeft<52>(hn::BitCast(D(), shifted));
    x[w] = (shifted - shift) - x[w];
    power[w] = hn::Set(Reals(), kSeries[0]);
  }
#pragma GCC unroll 12
  for (size_t i = 1; i < kSeries.size(); ++i) {
    ABEBENCH_EACH_WAY power[w] = power[w] * x[w] + hn::Set(Reals(), kSeries[i]);
  }
  ABEBENCH_EACH_WAY x[w] = hn::BitCast(Reals(), hn::BitCast(D(), power[w]) - whole[w]);
}

// The top 52 bits of a word, as a number in [0, 1).
HWY_INLINE R to_fraction(V word) {
  const R one = hn::Set(Reals(), 1.0);
  const V64 mantissa = hn::ShiftRight<Proposal::kSpareBits>(hn::BitCast(D64(), word));
  return hn::Or(hn::BitCast(Reals(), mantissa), one) - one;
}

// A candidate lies coarse + fine steps outwards from one of the two integers around its centre:
// coarse is the table's sample times 2^shift, and fine is uniform below 2^shift. It was drawn with
// the Gaussian weight of coarse, so it is accepted with probability weight(its distance from the
// centre) / weight(coarse).
void attempt(std::span<int64_t> out, const double* centres, const int64_t* random,
             const Proposal& proposal) {
  const size_t count = out.size();
  const int shift = proposal.shift;
  const int64_t* uniforms = random + count;
  const auto* extra = reinterpret_cast<const uint32_t*>(uniforms + count);
  const R rounder = hn::Set(Reals(), kRoundingShift), half = hn::Set(Reals(), 0.5);
  const R two_steps = hn::Set(Reals(), 2.0 * (int64_t{1} << shift));
  const R exponent = hn::Set(Reals(), proposal.exponent);
  const Search search(proposal.tail);

  for (size_t i = 0; i < count; i += kWays * kLanes) {
    V magnitude[kWays];
    R odds[kWays];
    search.count(magnitude, random + i);
    ABEBENCH_EACH_WAY {
      const size_t at = i + w * kLanes;
      V fine = hn::Load(D(), uniforms + at) & hn::Set(D(), (1 << Proposal::kSpareBits) - 1);
      if (shift > Proposal::kSpareBits) {
        const V64 more = hn::PromoteTo(D64(), hn::Load(hn::Rebind<uint32_t, D>(), extra + at));
        fine = fine | hn::BitCast(D(), hn::ShiftLeft<Proposal::kSpareBits>(more));
      }
      fine = fine & hn::Set(D(), (int64_t{1} << shift) - 1);

      const V upwards = sign_of(hn::Load(D(), random + at));
      const R centre = hn::Load(Reals(), centres + at), shifted = (centre - half) + rounder;
      const V below = hn::BitCast(D(), shifted) - hn::Set(D(), kRoundingShiftBits);
      const V steps = hn::ShiftLeftSame(magnitude[w], shift) + fine;
      hn::Store(below - (steps ^ upwards), D(), &out[at]);

      const R beyond = to_doubles(fine) + hn::Abs(centre - to_doubles(below - upwards));
      odds[w] = beyond * (beyond + two_steps * to_doubles(magnitude[w])) * exponent;
    }
    to_power_of_half(odds);
    ABEBENCH_EACH_WAY {
      const size_t at = i + w * kLanes;
      const V accepted =
          sign_of(hn::BitCast(D(), to_fraction(hn::Load(D(), uniforms + at)) - odds[w]));
      const V rejected = hn::AndNot(accepted, hn::Set(D(), Proposal::kRejected));
      hn::Store((accepted & hn::Load(D(), &out[at])) | rejected, D(), &out[at]);
    }
  }
}

}  // namespace
}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();

abebench::GaussianKernels abebench::ABEBENCH_BACKEND::gaussian_kernels() {
  return {look_up, attempt};
}
