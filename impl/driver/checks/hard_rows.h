// Rows that are hard on a row machine, for its checks and tests.
#pragma once

#include "abebench/rows/machine.h"
#include "abebench/sampling/uniform.h"

namespace abebench {

inline RingSpec widest_spec(size_t n) {
  std::vector<BigInt> primes;
  for (const int k : {58, 59, 60, 61, 62}) primes.push_back(*greatest_prime(n, k));
  return {n, primes};
}

// Random, but for the values at which centring and carries turn.
inline SharedRow random_row(const RowShape& shape, Rng& rng) {
  const BigInt& q = shape.spec.q();
  auto row = std::make_shared<PlainRow>();
  while (row->size() < shape.m()) row->push_back(sample_coefficients(shape.spec.n(), q, rng));
  size_t i = 0;
  for (const BigInt& edge : {BigInt(0), BigInt(1), q - 1, q / 2, q / 2 + 1, q / 3, q - q / 3}) {
    for (size_t j = 0; j < (*row)[0].planes(); ++j) (*row)[0].plane(j)[i] = Limbs(edge)[j];
    ++i;
  }
  return row;
}

inline SharedRow constant_row(const RowShape& shape, const BigInt& value) {
  return std::make_shared<PlainRow>(shape.m(),
                                    Coeffs(std::vector(shape.spec.n(), value), shape.spec.k()));
}

}  // namespace abebench
