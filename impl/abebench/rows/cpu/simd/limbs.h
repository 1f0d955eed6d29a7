// From wide coefficients to digits, and from sums of limbs back to coefficients modulo q. Each loop
// takes one plane of a batch of coefficients, and is simple enough for the compiler to vectorise.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "abebench/core/simd.h"
#include "abebench/rows/cpu/kernels.h"

#ifdef __clang__
#define ABEBENCH_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define ABEBENCH_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
#define ABEBENCH_EACH_COEFFICIENT ABEBENCH_INDEPENDENT for (size_t i = 0; i < kBatch; ++i)

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

// The address may lie past the array's end. That is harmless to prefetch but undefined as pointer
// arithmetic, so it is computed as an integer.
template <class T>
HWY_INLINE void prefetch(const T* from, size_t offset) {
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(from) + offset * sizeof(T)));
}

// A batch touches too many planes for the CPU to foresee the next one.
template <size_t kBatch, class T>
HWY_INLINE void prefetch_next_batch(const T* batch) {
  for (size_t i = 0; i < kBatch; i += 64 / sizeof(T)) prefetch(batch, kBatch + i);
}

template <size_t kBatch>
void recode_limbs(uint32_t* out, const Coeffs& in, const Recoding& recoding) {
  const Recoding r = recoding;
  const size_t n = in.n();
  const uint32_t halves = -r.halves;
  alignas(64) uint32_t y[Limbs::kCapacity + 1][kBatch] = {};
  for (size_t first = 0; first < n; first += kBatch) {
    // All ones where the magnitude of -a is q - a: above half of q, or for plain digits above zero.
    alignas(64) int32_t flips[kBatch], carry[kBatch];
    ABEBENCH_EACH_COEFFICIENT flips[i] = carry[i] = 0;
    for (int j = 0; j < r.planes; ++j) {
      const uint32_t *a = in.plane(j) + first, limit = r.centres ? r.half_q[j] : 0;
      prefetch_next_batch<kBatch>(a);
      ABEBENCH_EACH_COEFFICIENT flips[i] = static_cast<int32_t>(limit - a[i] + flips[i]) >> 31;
    }
    for (int j = 0; j < r.planes; ++j) {
      const uint32_t *a = in.plane(j) + first, q = r.q[j];
      ABEBENCH_EACH_COEFFICIENT {
        const int32_t limb = (q & flips[i]) + (a[i] ^ flips[i]) - flips[i] + carry[i];
        y[j][i] = limb & kLimbMask;
        carry[i] = limb >> kLimbBits;
      }
    }
    for (int j = 0; j < r.recoded_planes; ++j) {
      uint32_t *plus = out + j * n + first, *minus = plus + r.recoded_planes * n;
      const uint32_t fixed = r.pad[j];
      if (halves) {
        ABEBENCH_EACH_COEFFICIENT {
          const uint32_t pad = y[j][i] >> 1 | (y[j + 1][i] & 1) << (kLimbBits - 1);
          const uint32_t sum = y[j][i] + pad + carry[i];
          carry[i] = sum >> kLimbBits;
          const uint32_t swap = ((sum & kLimbMask) ^ pad) & flips[i];
          plus[i] = pad ^ swap;
          minus[i] = (sum & kLimbMask) ^ swap;
        }
      } else {
        ABEBENCH_EACH_COEFFICIENT {
          const uint32_t sum = y[j][i] + fixed + carry[i];
          carry[i] = sum >> kLimbBits;
          plus[i] = (sum & kLimbMask) | flips[i] << 31;
        }
      }
    }
  }
}

inline void read_digit(double* HWY_RESTRICT out, const uint32_t* recoded, size_t n,
                       const Recoding& r, int h) {
  const int shift = h * r.window % kLimbBits, rest = kLimbBits - shift;
  const uint32_t mask = (1u << r.window) - 1, pad = r.pad[0] & mask;
  const uint32_t* HWY_RESTRICT low = recoded + h * r.window / kLimbBits * n;
  if (r.halves) {
    const uint32_t* HWY_RESTRICT minus = low + r.recoded_planes * n;
    for (size_t i = 0; i < n; ++i)
      out[i] = static_cast<int32_t>((low[i] >> shift & 1) - (minus[i] >> shift & 1));
    return;
  }
  // Within one plane, the mask drops all that is read as `high`.
  const uint32_t* high = r.window > rest ? low + n : low;
  for (size_t i = 0; i < n; ++i) {
    const uint32_t window = ((low[i] & kLimbMask) >> shift | high[i] << rest) & mask;
    const int32_t flip = static_cast<int32_t>(low[i]) >> 31;
    out[i] = (static_cast<int32_t>(pad - window) ^ flip) - flip;
  }
}

// x >> shift for |x| < 2^62, without the arithmetic shift that AVX2 lacks.
HWY_INLINE int64_t shift_down(int64_t x, int shift) {
  return ((x + (uint64_t{1} << 62)) >> shift) - (uint64_t{1} << (62 - shift));
}

// The sum is kept twice: exactly, in one signed word for each plane, and roughly, as its ratio to q
// in floating point. Subtracting round(ratio) q leaves a magnitude below q, and q is added back if
// that is negative.
template <size_t kBatch>
bool join_limbs(Coeffs& out, const Joining& parts, const Limbs& q) {
  const size_t n = out.n(), planes = out.planes();
  double modulus = 0;
  for (size_t j = planes; j-- > 0;) modulus = modulus * (1 << kLimbBits) + q[j];
  uint64_t doubtful = 0;
  alignas(64) int64_t sum[Limbs::kCapacity][kBatch] = {};  // Each batch leaves it zero again.

  for (size_t first = 0; first < n; first += kBatch) {
    alignas(64) double ratio[kBatch];
    ABEBENCH_EACH_COEFFICIENT ratio[i] = 0;

    double weight = 1 / modulus;
    if (const int64_t* noise = parts.noise) {
      ABEBENCH_EACH_COEFFICIENT ratio[i] = weight * to_double(sum[0][i] = noise[first + i]);
    }
    for (size_t l = 0; l < parts.count; ++l, weight *= 1 << parts.width) {
      const double *limb = parts.limbs + l * parts.stride + first, factor = parts.factor;
      const size_t j = l * parts.width / kLimbBits;
      const int shift = l * parts.width % kLimbBits;
      ABEBENCH_EACH_COEFFICIENT {
        const double whole = (limb[i] + kRoundingShift) - kRoundingShift;
        // A value that is too large is flagged, and must only not overflow on the way.
        const double value = (std::abs(whole) < 0x1p50 ? whole : 0) * factor;
        doubtful |= __builtin_bit_cast(uint64_t, 0.25 - std::abs(limb[i] - whole)) |
                    __builtin_bit_cast(uint64_t, 0x1p50 - 1 - std::abs(whole));
        ratio[i] += value * weight;
        const int64_t integer = to_nearest(value);
        sum[j][i] += static_cast<uint64_t>(integer) << shift & kLimbMask;
        sum[j + 1][i] += shift_down(integer, kLimbBits - shift);
      }
    }
    for (const auto& [factor, element] : parts.addends) {
      weight = 1 / modulus;
      for (size_t j = 0; j < planes; ++j, weight *= 1 << kLimbBits) {
        const uint32_t* limb = element->plane(j) + first;
        const int32_t scale = factor;
        prefetch_next_batch<kBatch>(limb);
        ABEBENCH_EACH_COEFFICIENT {
          const int32_t term = static_cast<int32_t>(limb[i]) * scale;
          sum[j][i] += term;
          if (j + 2 >= planes) ratio[i] += term * weight;
        }
      }
    }
    if (doubtful >> 63) return false;

    alignas(64) int32_t low[kBatch], high[kBatch], negative[kBatch];
    alignas(64) int64_t carry[kBatch];
    ABEBENCH_EACH_COEFFICIENT {
      const int64_t multiple = to_nearest(ratio[i]);
      carry[i] = 0;
      low[i] = multiple & kLimbMask;
      high[i] = static_cast<uint64_t>(multiple) >> kLimbBits;
    }
    for (size_t j = 0; j < planes; ++j) {
      uint32_t* plane = out.plane(j) + first;
      const int32_t limb = q[j];
      prefetch_next_batch<kBatch>(plane);
      ABEBENCH_EACH_COEFFICIENT {
        const int64_t total = std::exchange(sum[j][i], 0) + carry[i] - int64_t{low[i]} * limb;
        plane[i] = total & kLimbMask;
        carry[i] = shift_down(total, kLimbBits) - int64_t{high[i]} * limb;
      }
    }
    ABEBENCH_EACH_COEFFICIENT {
      negative[i] = std::exchange(sum[planes][i], 0) + carry[i];
      low[i] = 0;
    }
    for (size_t j = 0; j < planes; ++j) {
      uint32_t *plane = out.plane(j) + first, limb = q[j];
      ABEBENCH_EACH_COEFFICIENT {
        const uint32_t total = plane[i] + (limb & negative[i]) + low[i];
        plane[i] = total & kLimbMask;
        low[i] = total >> kLimbBits;
      }
    }
  }
  return true;
}

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
