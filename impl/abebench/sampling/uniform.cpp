#include "abebench/sampling/uniform.h"

#include <algorithm>
#include <array>
#include <bit>

#include "abebench/core/error.h"
#include "abebench/core/wide.h"

namespace abebench {
namespace {

// Draws that are made at once. What is left of the last batch is dropped.
constexpr size_t kBatch = 256;

// Lemire's method ("Fast Random Integer Generation in an Interval", 2019): the high half of a
// random word times the bound. Masking would reject half the draws for a q just above a power of
// two.
template <class Word, size_t kLimbs>
void sample_words(uint32_t* planes, size_t n, Word bound, Rng& rng) {
  const Word threshold = -bound % bound;
  std::array<Word, kBatch> draws;
  size_t i = 0;
  const auto take = [&](Word draw) {
    const Word value = high_product(draw, bound);
    for (size_t j = 0; j < kLimbs; ++j) planes[j * n + i] = value >> (j * kLimbBits) & kLimbMask;
    i += draw * bound >= threshold;
  };
  while (i < n) {
    rng.fill(std::as_writable_bytes(std::span(draws)));
    if (i + kBatch <= n) {
#pragma GCC unroll 8
      for (const Word draw : draws) take(draw);
    } else {
      for (auto draw = draws.begin(); draw != draws.end() && i < n; ++draw) take(*draw);
    }
    i = revealed(i);
  }
}

// The upper planes of a schoolbook product. A column has at most five terms, and so fits a word.
Coeffs scaled_values(size_t n, const BigInt& prime, Rng& rng) {
  Coeffs values(n, prime.bits());
  const size_t planes = values.planes();
  const Limbs p(prime);
  Buffer<uint32_t> x((planes + 1) * n);
  rng.fill(x.bytes());
  Buffer<uint64_t> sums(n, 0);
  uint64_t* sum = sums.data();
  for (size_t column = 0; column <= 2 * planes; ++column) {
    for (size_t j = std::max(column, planes) - planes; j < std::min(column + 1, planes); ++j) {
      const uint32_t *limb = &x[(column - j) * n], factor = p[j];
      for (size_t i = 0; i < n; ++i) sum[i] += uint64_t{limb[i] & kLimbMask} * factor;
    }
    if (column > planes) {
      uint32_t* out = values.plane(column - planes - 1);
      for (size_t i = 0; i < n; ++i) out[i] = sum[i] & kLimbMask;
    }
    for (size_t i = 0; i < n; ++i) sum[i] >>= kLimbBits;
  }
  return values;
}

Poly draw_slots(const Ring& ring, auto draw, Rng& rng) {
  std::vector<Coeffs> residues;
  for (const BigInt& prime : ring.spec().primes()) residues.push_back(draw(ring.n(), prime, rng));
  return ring.from_slots(residues);
}

}  // namespace

// For a bound of more than two planes, the lower planes are plain random bits, and the top two are
// uniform up to and including the bound's top two. At most one value in 2^30 is then too large, and
// in that case all n are drawn again.
Coeffs sample_coefficients(size_t n, const BigInt& bound, Rng& rng) {
  Coeffs values(n, bound.bits());
  if (values.planes() == 1) {
    sample_words<uint32_t, 1>(values.plane(0), n, bound.word(), rng);
    return values;
  }
  const size_t lower = values.planes() - 2;
  const uint64_t top = bound.word(lower * kLimbBits);
  uint32_t *low = values.plane(0), *high = values.plane(lower);
  while (true) {
    sample_words<uint64_t, 2>(high, n, top + (lower > 0), rng);
    rng.fill(std::as_writable_bytes(std::span(low, high)));
    for (uint32_t& limb : std::span(low, high)) limb &= kLimbMask;
    const bool near = std::count(high, high + n, static_cast<uint32_t>(top & kLimbMask)) > 0;
    if (!revealed(near) || values.all_below(bound)) return values;
  }
}

Poly sample_uniform(const Ring& ring, Rng& rng) {
  return draw_slots(ring, sample_coefficients, rng);
}

Poly sample_scaled(const Ring& ring, Rng& rng) { return draw_slots(ring, scaled_values, rng); }

std::vector<Poly> sample_uniform(const Ring& ring, size_t count, Rng& rng) {
  std::vector<Poly> all;
  while (all.size() < count) all.push_back(sample_uniform(ring, rng));
  return all;
}

Poly hash_to_ring(const Ring& ring, std::string_view domain, Parts message) {
  Rng stream(hash_parts(domain, message));
  Poly element = sample_uniform(ring, stream);
  ring.forward_transform(element);  // So that the values drawn are the coefficients.
  return element;
}

SmallPoly sample_below(size_t n, uint64_t bound, Rng& rng) {
  require(bound >= 1 && bound <= uint64_t{1} << 32, "the bound must be from 1 to 2^32");
  const uint64_t mask = std::bit_ceil(bound) - 1;
  SmallPoly values(n);
  std::array<uint32_t, kBatch> draws;
  for (size_t i = 0; i < n;) {
    rng.fill(std::as_writable_bytes(std::span(draws)));
    for (auto draw = draws.begin(); draw != draws.end() && i < n; ++draw) {
      values[i] = *draw & mask;
      i += (*draw & mask) < bound;
    }
  }
  return values;
}

}  // namespace abebench
