// The moduli of the residue number system, and the constants that follow from them for one field.
// docs/pairings.md derives the formulas, and names M, N and R.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "abebench/core/bigint.h"

namespace abebench::pairing {

constexpr int kModulusBits = 50;

// The primes 2^50 - gap of the bases M and N. Those of M are 3 modulo 4.
constexpr std::array<uint64_t, 8> kGaps[2] = {{113, 117, 161, 233, 341, 377, 545, 653},
                                              {27, 35, 51, 71, 131, 195, 267, 351}};

// A lane's factor for each modulus. The lanes of unused moduli are zero.
struct alignas(64) ResidueTables {
  using Row = std::array<uint64_t, 8>;

  // For the field of p, with the first `count` moduli of each base.
  ResidueTables(const BigInt& p, size_t count);

  Row to_n[8]{};               // What each digit of the quotient adds in N.
  Row to_m[8]{}, excess{};     // What each digit of N's form adds in M, and what each N takes away.
  Row digit{}, digit_shoup{};  // Turns the residues in N into their digits.
  Row from_limb[2][8]{};       // What each 52-bit limb of an integer adds in M and in N.
  BigInt m_mod_p;              // The factor of an element's integer.
  std::vector<BigInt>
      to_field;  // What each digit of N's form adds to the element, and then each N.
};

}  // namespace abebench::pairing
