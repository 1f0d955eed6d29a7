// Loops over plain coefficients, simple enough for the compiler to vectorise for each back end.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "abebench/core/simd.h"
#include "abebench/ring/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {
namespace {

void extract_bits(Coeffs& out, const Coeffs& in, int offset) {
  const size_t n = in.n();
  const int shift = offset % kLimbBits;
  for (size_t j = 0, source = offset / kLimbBits; j < out.planes(); ++j, ++source) {
    const int width = std::min<int>(out.bits() - j * kLimbBits, kLimbBits);
    const uint32_t mask = (1u << width) - 1;
    uint32_t* HWY_RESTRICT to = out.plane(j);
    const uint32_t* HWY_RESTRICT from = in.plane(source);
    if (shift + width <= kLimbBits || source + 1 == in.planes()) {
      for (size_t i = 0; i < n; ++i) to[i] = from[i] >> shift & mask;
    } else {
      for (size_t i = 0; i < n; ++i) {
        to[i] = (from[i] >> shift | from[n + i] << (kLimbBits - shift)) & mask;
      }
    }
  }
}

// In: [0, 2p). Out: [0, p).
HWY_INLINE int64_t fold(int64_t x, int64_t p) { return x - p + (p & (x - p) >> 63); }

void centred_mod(SmallPoly& out, const Coeffs& in, const Limbs& q, const Limbs& half, uint64_t p) {
  const size_t n = in.n(), planes = in.planes();
  int64_t* HWY_RESTRICT sum = out.data();

  // sum[i] becomes a mask, all ones if the coefficient is above q/2, and then -q mod p under it.
  std::fill_n(sum, n, 0);
  for (size_t j = 0; j < planes; ++j) {
    const uint32_t* HWY_RESTRICT limb = in.plane(j);
    const int64_t limit = half[j];
    for (size_t i = 0; i < n; ++i) sum[i] = (limit - limb[i] + sum[i]) >> 63;
  }
  uint64_t q_mod_p = 0;
  for (size_t j = planes; j-- > 0;) q_mod_p = (q_mod_p << kLimbBits | q[j]) % p;
  const int64_t correction = (p - q_mod_p) % p;
  for (size_t i = 0; i < n; ++i) sum[i] &= correction;

  // Add limb j times 2^(30 j) mod p, by Shoup's product. If p is a power of two, that is soon 0.
  uint64_t weight = 1;
  for (size_t j = 0; j < planes && weight != 0; ++j, weight = (weight << kLimbBits) % p) {
    const uint32_t* HWY_RESTRICT limb = in.plane(j);
    const uint64_t quotient = (weight << 32) / p;
    for (size_t i = 0; i < n; ++i) {
      const int64_t term = limb[i] * weight - (limb[i] * quotient >> 32) * p;
      sum[i] = fold(sum[i] + fold(term, p), p);
    }
  }
}

// Has its top bit set unless the value is in [low, high]. In: high - low is below 2^63.
HWY_INLINE uint64_t outside_sign(uint64_t value, uint64_t low, uint64_t high) {
  return (value - low) | (high - value);
}

bool all_within(const SmallPoly& in, int64_t low, int64_t high) {
  uint64_t signs = 0;
  for (const int64_t value : in) signs |= outside_sign(value, low, high);
  return signs >> 63 == 0;
}

// A fixed number of partial sums makes the rounding the same on every back end.
double squared_norm(const SmallPoly& in, int64_t bound) {
  constexpr size_t kParts = 16;
  const hn::ScalableTag<double> d;
  const hn::RebindToSigned<decltype(d)> di;
  constexpr size_t kLanes = kLanesOf<decltype(d)>;
  const auto limit = hn::Set(di, bound);
  auto signs = hn::Zero(di);
  hn::Vec<decltype(d)> sums[kParts / kLanes];
  for (auto& sum : sums) sum = hn::Zero(d);
  for (const int64_t* values = in.begin(); values != in.end();) {
    for (auto& sum : sums) {
      const auto x = hn::Load(di, std::exchange(values, values + kLanes));
      signs = signs | (x + limit) | (limit - x);
      sum = sum + to_doubles(x) * to_doubles(x);
    }
  }
  if (!hn::AllFalse(di, signs < hn::Zero(di))) return INFINITY;
  HWY_ALIGN double parts[kParts];
  for (size_t i = 0; i < kParts; i += kLanes) hn::Store(sums[i / kLanes], d, parts + i);
  return std::accumulate(parts, parts + kParts, 0.0);
}

void scale_add(SmallPoly& a, int64_t factor, const SmallPoly* b) {
  const size_t n = a.size();
  int64_t* HWY_RESTRICT values = a.data();
  const uint64_t scale = factor;
  if (b == nullptr) {
    for (size_t i = 0; i < n; ++i) values[i] = scale * values[i];
  } else {
    const int64_t* HWY_RESTRICT addend = b->data();
    for (size_t i = 0; i < n; ++i) values[i] = scale * values[i] + addend[i];
  }
}

void compose(Coeffs& out, std::span<const Coeffs> terms, std::span<const Limbs> factors,
             std::span<const Limbs> multiples) {
  const D64 d;
  const hn::Rebind<uint32_t, D64> narrow;
  const size_t limbs = out.planes() + 1;
  const V64 mask = hn::Set(d, kLimbMask);
  for (size_t i = 0; i < out.n(); i += kLanesOf<D64>) {
    V64 sum[Limbs::kCapacity], less[Limbs::kCapacity];
    for (size_t j = 0; j < limbs; ++j) sum[j] = hn::Zero(d);
    for (size_t t = 0; t < terms.size(); ++t) {
      const size_t width = limbs_for(out.bits() - terms[t].bits() + 1);
      for (size_t row = 0; row < terms[t].planes(); ++row) {
        const V64 term = hn::PromoteTo(d, hn::Load(narrow, terms[t].plane(row) + i));
        for (size_t j = 0; j < width; ++j)
          sum[row + j] = sum[row + j] + mul_32x32(term, hn::Set(d, factors[t][j]));
      }
      // Five terms of three limbs put 15 products below 2^60 into a word.
      if (t % 5 != 4 && t + 1 < terms.size()) continue;
      V64 carry = hn::Zero(d);
      for (size_t j = 0; j < limbs; ++j) {
        carry = carry + sum[j];
        sum[j] = carry & mask;
        carry = hn::ShiftRight<kLimbBits>(carry);
      }
    }
    for (const Limbs& multiple : multiples) {
      V64 borrow = hn::Zero(d);
      for (size_t j = 0; j < limbs; ++j) {
        const V64 difference = sum[j] - hn::Set(d, multiple[j]) - borrow;
        less[j] = difference & mask;
        borrow = hn::ShiftRight<63>(difference);
      }
      const V64 keep = hn::Zero(d) - borrow;
      for (size_t j = 0; j < limbs; ++j) sum[j] = less[j] ^ ((less[j] ^ sum[j]) & keep);
    }
    for (size_t j = 0; j < out.planes(); ++j)
      hn::Store(hn::TruncateTo(narrow, sum[j]), narrow, out.plane(j) + i);
  }
}

}  // namespace
}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();

abebench::CoeffKernels abebench::ABEBENCH_BACKEND::coeff_kernels() {
  return {extract_bits, centred_mod, all_within, squared_norm, scale_add, compose};
}
