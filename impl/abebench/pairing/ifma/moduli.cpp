#include "abebench/pairing/ifma/moduli.h"

namespace abebench::pairing {

ResidueTables::ResidueTables(const BigInt& p, size_t count) {
  const BigInt R = BigInt(1) << 52;
  std::vector<BigInt> m, n;
  BigInt M = 1, N = 1;
  for (size_t i = 0; i < count; ++i) {
    M = M * m.emplace_back((BigInt(1) << kModulusBits) - kGaps[0][i]);
    N = N * n.emplace_back((BigInt(1) << kModulusBits) - kGaps[1][i]);
  }

  // A residue in M is scaled by a root of R / (p M/m), or of its negative, so that a product of two
  // is already a digit of the quotient, but for that sign. One in N is scaled by R / M.
  std::vector<BigInt> scales[2], signs;
  for (size_t i = 0; i < count; ++i) {
    const BigInt square = R * (p * (M / m[i])).inverse_mod(m[i]) % m[i];
    const BigInt& root = scales[0].emplace_back(square.pow_mod((m[i] + 1) / 4, m[i]));
    signs.emplace_back(root * root % m[i] == square ? -1 : 1);
    scales[1].push_back(R * M.inverse_mod(n[i]));
  }

  for (size_t lane = 0; lane < count; ++lane) {
    const BigInt in_m = scales[0][lane] * R, in_n = scales[1][lane] * R;
    for (size_t i = 0; i < count; ++i) {
      to_n[i][lane] =
          (signs[i] * p * (M / m[i]) * scales[1][lane] * scales[1][lane] % n[lane]).word();
      to_m[i][lane] = (N / n[i] * in_m % m[lane]).word();
      from_limb[0][i][lane] = ((in_m << 52 * i) % m[lane]).word();
      from_limb[1][i][lane] = ((in_n << 52 * i) % n[lane]).word();
    }
    excess[lane] = ((0 - N) * in_m % m[lane]).word();
    const BigInt factor = (N / n[lane] * scales[1][lane]).inverse_mod(n[lane]);
    digit[lane] = factor.word();
    digit_shoup[lane] = (factor * R / n[lane]).word();
  }

  m_mod_p = M % p;
  const BigInt over_m = M.inverse_mod(p);
  for (const BigInt& each : n) to_field.push_back(N / each * over_m % p);
  to_field.push_back((0 - N) * over_m % p);
}

}  // namespace abebench::pairing
