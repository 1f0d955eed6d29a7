#include "abebench/ring/twiddles.h"

#include <bit>
#include <cmath>

namespace abebench {
namespace {

// The roots are computed in fixed point, because sin() and long double differ between machines.
constexpr int kRootBits = 192;

// By Newton's method. In: from 1/2 to 1.
BigInt fixed_square_root(const BigInt& square) {
  for (BigInt root = BigInt(1) << kRootBits;;) {
    BigInt next = (root + (square << kRootBits) / root) >> 1;
    if (next >= root) return root;
    root = std::move(next);
  }
}

// The lowest bit stands for those that are dropped, so that they can break a tie.
double nearest_double(const BigInt& fixed) {
  const int dropped = fixed.bits() - 64;
  return std::ldexp(static_cast<double>(fixed.word(dropped) | 1), dropped - kRootBits);
}

// cos(pi k / n) for each k below n / 2, correctly rounded. The first step comes from halving a
// right angle, and the others from Chebyshev's recurrence, which loses about 2 log2(n) bits.
std::vector<double> cosines(size_t n) {
  const BigInt one = BigInt(1) << kRootBits;
  BigInt step = 0;
  for (size_t parts = 2; parts < n; parts *= 2) step = fixed_square_root((one + step) >> 1);
  std::vector<double> all;
  for (BigInt before = step, cosine = one; all.size() < n / 2; std::swap(before, cosine)) {
    all.push_back(nearest_double(cosine));
    before = (step * cosine >> (kRootBits - 1)) - before;
  }
  return all;
}

}  // namespace

Twiddles<BigInt> prime_twiddles(size_t n, const BigInt& prime) {
  BigInt g = 2;
  while (g.pow_mod(prime >> 1, prime) == 1) g = g + 1;
  // Bit j of an index stands for the factor psi^(n / 2^(j+1)).
  std::vector<BigInt> forward = {1}, inverse = {1};
  forward.reserve(n);
  for (size_t size = 1; size < n; size *= 2) {
    const BigInt root = g.pow_mod((prime - 1) / (4 * size), prime);
    for (size_t i = 0; i < size; ++i) forward.push_back(forward[i] * root % prime);
    // Factors at mirrored places of one level multiply to -1.
    for (size_t i = 2 * size; i-- > size;) inverse.push_back(prime - forward[i]);
  }
  const BigInt scale = BigInt(n).inverse_mod(prime), scaled_top = inverse[1] * scale % prime;
  return {std::move(forward), std::move(inverse), scale, scaled_top};
}

Twiddles<std::complex<double>> complex_twiddles(size_t n) {
  std::vector<size_t> angles = {0};  // In units of pi / n.
  for (size_t size = 1; size < n; size *= 2) {
    for (size_t i = 0; i < size; ++i) angles.push_back(angles[i] + n / 2 / size);
  }
  const std::vector<double> cosine = cosines(n);
  Twiddles<std::complex<double>> twiddles{{1}, {1}, 2.0 / n, {}};
  for (size_t node = 1; node < n / 2; ++node) {
    const size_t k = angles[node + std::bit_floor(node)];  // It is no multiple of a right angle.
    if (k < n / 2) {
      twiddles.forward.emplace_back(cosine[k], cosine[n / 2 - k]);
    } else {
      twiddles.forward.emplace_back(-cosine[n - k], cosine[k - n / 2]);
    }
    twiddles.inverse.push_back(std::conj(twiddles.forward.back()));
  }
  twiddles.scaled_top = twiddles.inverse[1] * twiddles.scale.real();
  return twiddles;
}

}  // namespace abebench
