#include "abebench/sampling/flood.h"

#include <algorithm>

#include "abebench/core/error.h"

namespace abebench {
namespace {

// The table's samples are below 150 in magnitude. With 2^8 added, they are positive and below 2^9.
constexpr int kOffsetBits = 8;

Poly offset_of_flood(const Ring& ring, int bits) {
  require(bits >= Flood::kMinBits && bits <= ring.k() - Flood::kSpareBits,
          "the flooding noise of every hop must have from 8 to k - 6 bits");
  const std::vector<BigInt> values(ring.n(), BigInt(1) << (bits - Flood::kTableBits + kOffsetBits));
  return ring.element(Coeffs(values, ring.k()));
}

}  // namespace

Flood::Flood(const Ring& ring, int bits)
    : bits_(bits), coarse_(1 << kTableBits, ring.backend()), offset_(offset_of_flood(ring, bits)) {}

// The stream gives the n samples of g. For each limb of K, lowest first, it then gives n words of
// 32 bits for u and n for u'.
Poly Flood::sample_plus(const SmallPoly& small, Rng& rng) const {
  const Ring& ring = offset_.ring();
  const size_t n = ring.n();
  require(small.size() == n, "the polynomial must have n coefficients");
  const int step_bits = bits_ - kTableBits;
  const SmallPoly coarse = coarse_.sample(n, rng);

  Coeffs sum(n, step_bits + kOffsetBits + 1);
  Buffer<uint32_t> uniform(2 * n);
  Buffer<int32_t> carries(n);
  std::copy_n(small.data(), n, carries.data());
  for (size_t j = 0; j < sum.planes(); ++j) {
    const int fine_bits = step_bits - static_cast<int>(j) * kLimbBits;  // From this limb up.
    if (fine_bits > 0) rng.fill(uniform.bytes());
    const uint32_t fine_mask = (1u << std::clamp(fine_bits, 0, kLimbBits)) - 1;
    const int up = std::clamp(fine_bits, 0, kLimbBits), down = std::max(-fine_bits, 0);
    const uint32_t *first = uniform.data(), *second = first + n;
    const int64_t* g = coarse.data();
    uint32_t* __restrict limb = sum.plane(j);
    int32_t* __restrict carry = carries.data();
    for (size_t i = 0; i < n; ++i) {
      const uint32_t high = static_cast<uint32_t>(g[i]) + (1u << kOffsetBits);
      const auto total = static_cast<int32_t>((high << up >> down & kLimbMask) + carry[i] +
                                              (first[i] & fine_mask) - (second[i] & fine_mask));
      limb[i] = total & kLimbMask;
      carry[i] = total >> kLimbBits;
    }
  }
  return ring.element(sum) - offset_;
}

}  // namespace abebench
