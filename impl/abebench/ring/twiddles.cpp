#include "abebench/ring/twiddles.h"

#include <bit>
#include <numbers>

namespace abebench {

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
  std::vector<long double> half_turns = {0};
  for (size_t size = 1; size < n; size *= 2) {
    for (size_t i = 0; i < size; ++i) half_turns.push_back(half_turns[i] + 0.5L / size);
  }
  Twiddles<std::complex<double>> twiddles{{1}, {1}, 2.0 / n, {}};
  for (size_t node = 1; node < n / 2; ++node) {
    const long double angle =
        std::numbers::pi_v<long double> * half_turns[node + std::bit_floor(node)];
    twiddles.forward.emplace_back(std::polar(1.0L, angle));
    twiddles.inverse.push_back(std::conj(twiddles.forward.back()));
  }
  twiddles.scaled_top = twiddles.inverse[1] * twiddles.scale.real();
  return twiddles;
}

}  // namespace abebench
