// The only file that ARMv7 compiles for NEON, so that the driver also runs on a CPU without it.
#include "abebench/pairing/neon/products.h"

#include <arm_neon.h>

#include "abebench/pairing/field/montgomery.h"

namespace abebench::pairing {
namespace {

template <size_t N>
using Lanes = std::array<uint32x2_t, N>;

struct NeonRows {
  static uint32x2_t low_product(uint32x2_t a, uint32x2_t b) { return vmul_u32(a, b); }

  // t += a b in each lane: steps 3 to 8 of Algorithm 3 in the NEON paper.
  template <size_t N>
  [[gnu::always_inline]] static void add_row(Lanes<N + 1>& t, const Lanes<N>& a, uint32x2_t b) {
    uint64x2_t sum = vdupq_n_u64(0);
#pragma GCC unroll 12
    for (size_t j = 0; j < N; ++j) {
      sum = vsraq_n_u64(vmlal_u32(vmovl_u32(t[j]), a[j], b), sum, 32);
      t[j] = vmovn_u64(sum);
    }
    t[N] = vadd_u32(t[N], vshrn_n_u64(sum, 32));
  }

  template <size_t N>
  [[gnu::always_inline]] static void set_row(Lanes<N + 1>& t, const Lanes<N>& a, uint32x2_t b) {
    uint64x2_t sum = vdupq_n_u64(0);
#pragma GCC unroll 12
    for (size_t j = 0; j < N; ++j) {
      sum = vsraq_n_u64(vmull_u32(a[j], b), sum, 32);
      t[j] = vmovn_u64(sum);
    }
    t[N] = vshrn_n_u64(sum, 32);
  }
};

template <size_t N>
constexpr size_t kLanes = N * sizeof(Word) / 4;
template <size_t N>
using Products = Montgomery<NeonRows, uint32x2_t, kLanes<N>>;

template <size_t N>
Lanes<kLanes<N>> interleave(const Limbs<N>& a, const Limbs<N>& b) {
  const auto load = [](const Limbs<N>& value, size_t j) {
    return vreinterpret_u32_u8(vld1_u8(reinterpret_cast<const uint8_t*>(&value) + 4 * j));
  };
  Lanes<kLanes<N>> lanes;
  for (size_t j = 0; j < kLanes<N>; j += 2) {
    const uint32x2x2_t zipped = vzip_u32(load(a, j), load(b, j));
    lanes[j] = zipped.val[0];
    lanes[j + 1] = zipped.val[1];
  }
  return lanes;
}

template <size_t N>
void separate(const Lanes<kLanes<N>>& lanes, Limbs<N>& a, Limbs<N>& b) {
  for (size_t j = 0; j < kLanes<N>; j += 2) {
    const uint32x2x2_t unzipped = vuzp_u32(lanes[j], lanes[j + 1]);
    vst1_u8(reinterpret_cast<uint8_t*>(&a) + 4 * j, vreinterpret_u8_u32(unzipped.val[0]));
    vst1_u8(reinterpret_cast<uint8_t*>(&b) + 4 * j, vreinterpret_u8_u32(unzipped.val[1]));
  }
}

}  // namespace

template <size_t N>
auto TwoWay<N>::multiply(const Value& a, const Value& b, const Value& c, const Value& d,
                         const Value& p, uint32_t inverse) -> Pair<Value> {
  Pair<Value> out;
  separate<N>(Products<N>::multiply(interleave(a, c), interleave(b, d), interleave(p, p),
                                    vdup_n_u32(inverse)),
              out.first, out.second);
  return out;
}

template <size_t N>
auto TwoWay<N>::multiply_wide(const Value& a, const Value& b, const Value& c, const Value& d)
    -> Pair<Wide<Value>> {
  const auto product = Products<N>::multiply_wide(interleave(a, c), interleave(b, d));
  Pair<Wide<Value>> out;
  separate<N>(product.low, out.first.low, out.second.low);
  separate<N>(product.high, out.first.high, out.second.high);
  return out;
}

template <size_t N>
auto TwoWay<N>::reduce_low(const Value& a, const Value& b, const Value& p, uint32_t inverse)
    -> Pair<Value> {
  Pair<Value> out;
  separate<N>(Products<N>::reduce_low(interleave(a, b), interleave(p, p), vdup_n_u32(inverse)),
              out.first, out.second);
  return out;
}

template struct TwoWay<256 / kWordBits>;
template struct TwoWay<384 / kWordBits>;

}  // namespace abebench::pairing
