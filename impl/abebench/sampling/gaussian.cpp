#include "abebench/sampling/gaussian.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "abebench/core/error.h"

namespace abebench {
namespace {

// A wider coarse table takes longer to search, and a narrower one has more attempts rejected.
constexpr double kCoarseSigma = 3;
constexpr size_t kMultiple = 16, kChunk = 256;

// The table is computed in fixed point, because exp() differs between machines.
constexpr int kFractionBits = 192;

BigInt times(const BigInt& a, const BigInt& b) { return a * b >> kFractionBits; }

// exp(-1 / (2 sigma^2)) in fixed point, as 1 over the Taylor series of exp(1 / (2 sigma^2)).
BigInt first_density(double sigma) {
  const BigInt one = BigInt(1) << kFractionBits;
  const BigInt scaled = static_cast<int64_t>(std::ldexp(sigma, 56));  // Exact for 1/2 to 127.
  const BigInt exponent = (one << 111) / (scaled * scaled);
  BigInt sum;
  BigInt term = one;
  for (int i = 1; term != 0; term = times(term, exponent) / i++) sum = sum + term;
  return (one << kFractionBits) / sum;
}

// Compares the doubles as integers, which the compiler vectorises. A NaN then counts as too large.
bool in_range(const RealPoly& centres) {
  int64_t signs = 0;
  for (const double centre : centres) {
    signs |=
        std::bit_cast<int64_t>(Gaussian::kMaxCentre) - std::bit_cast<int64_t>(std::abs(centre));
  }
  return revealed(signs >= 0);
}

}  // namespace

std::vector<int64_t> gaussian_tail_table(double sigma, Support support) {
  require(sigma >= Gaussian::kMinSigma && sigma <= Gaussian::kWidestTable,
          "a table needs a sigma from 0.5 to 17");
  const BigInt base = first_density(sigma), square = times(base, base);
  std::vector<BigInt> weights = {BigInt(1) << kFractionBits};  // Of each magnitude.
  BigInt total = weights[0];
  for (BigInt density = base, ratio = base; density != 0; density = times(density, ratio)) {
    weights.push_back(support == Support::integers ? 2 * density : density);
    total = total + weights.back();
    ratio = times(ratio, square);
  }
  std::vector<int64_t> table;
  BigInt tail = total;
  for (const BigInt& weight : weights) {
    tail = tail - weight;
    const BigInt entry = ((tail << 64) / total + 1) >> 1;
    if (entry == 0) break;
    table.push_back(entry.word());
  }
  return table;
}

Gaussian::Gaussian(double sigma, Backend backend)
    : sigma_(sigma), kernels_(ABEBENCH_KERNEL(backend, gaussian_kernels)()) {
  require(sigma >= kMinSigma && sigma <= kMaxSigma, "sigma must be from 0.5 to 2^48");
  if (sigma <= kWidestTable) centred_ = gaussian_tail_table(sigma);
  for (; sigma > kCoarseSigma && shift_ < Proposal::kMaxShift; sigma /= 2) ++shift_;
  coarse_ = gaussian_tail_table(sigma, Support::naturals);
}

SmallPoly Gaussian::sample(size_t n, Rng& rng) const {
  if (centred_.empty()) return sample(RealPoly(n, 0), rng);
  require(n % kMultiple == 0, "the number of samples must be a multiple of 16");
  SmallPoly values(n);
  rng.fill(values.bytes());
  kernels_.look_up(values, centred_);
  return values;
}

void Gaussian::attempt(std::span<int64_t> out, const double* centres, Rng& rng) const {
  const Proposal proposal{coarse_, shift_, std::numbers::log2e / (2 * sigma_ * sigma_)};
  alignas(64) int64_t random[3 * kChunk];
  for (size_t i = 0; i < out.size(); i += kChunk) {
    const size_t count = std::min(kChunk, out.size() - i);
    rng.fill(std::as_writable_bytes(std::span(random)).first(count * proposal.random_bytes()));
    kernels_.attempt(out.subspan(i, count), centres + i, random, proposal);
  }
}

SmallPoly Gaussian::sample(const RealPoly& centres, Rng& rng) const {
  const size_t n = centres.size();
  require(n % kMultiple == 0, "the number of samples must be a multiple of 16");
  require(in_range(centres), "a centre must be a number of magnitude at most 2^50");
  SmallPoly values(n);
  attempt(values, centres.data(), rng);

  Buffer<size_t> pending(n);
  size_t count = 0;
  for (size_t i = 0; i < n; ++i) {
    pending[count] = i;
    count += values[i] == Proposal::kRejected;
  }
  // Which attempts failed is independent of the centres and of the results.
  const auto reveal_pending = [&] {
    count = revealed(count);
    reveal_bytes(pending.data(), count * sizeof(size_t));
  };
  reveal_pending();
  const auto padded = [&] { return (count + kMultiple - 1) / kMultiple * kMultiple; };
  RealPoly gathered(padded(), 0);
  SmallPoly again(padded());
  while (count > 0) {
    for (size_t i = 0; i < count; ++i) gathered[i] = centres[pending[i]];
    attempt({again.data(), padded()}, gathered.data(), rng);
    for (size_t i = 0, tried = std::exchange(count, 0); i < tried; ++i) {
      values[pending[i]] = again[i];
      pending[count] = pending[i];
      count += again[i] == Proposal::kRejected;
    }
    reveal_pending();
  }
  return values;
}

}  // namespace abebench
