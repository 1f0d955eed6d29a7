// Schoolbook arithmetic on big integers, and the back ends as a test parameter.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <ostream>
#include <string>
#include <vector>

#include "abebench/core/envelope.h"
#include "abebench/core/rng.h"
#include "abebench/ring/ring.h"

namespace abebench {

inline void PrintTo(const BigInt& value, std::ostream* out) { *out << value.to_string(); }
inline void PrintTo(Backend backend, std::ostream* out) { *out << name_of(backend); }

constexpr double kLimit = 5;  // Of the statistical tests, in standard errors.

using Integers = std::vector<BigInt>;

inline Integers random_integers(size_t n, const BigInt& q, Rng& rng) {
  Integers values;
  std::vector<uint32_t> words(q.bits() / 32 + 2);
  while (values.size() < n) {
    rng.fill(std::as_writable_bytes(std::span(words)));
    BigInt value;
    for (const uint32_t word : words) value = (value << 32) + word;
    values.push_back(value % q);
  }
  return values;
}

inline BigInt product_coefficient(const Integers& a, const Integers& b, size_t i, const BigInt& q) {
  const size_t n = a.size();
  BigInt sum;
  for (size_t j = 0; j < n; ++j) sum = j <= i ? sum + a[j] * b[i - j] : sum - a[j] * b[n + i - j];
  return sum % q;
}

inline Poly from_integers(const Ring& ring, const Integers& values) {
  return ring.element(Coeffs(values, ring.k()));
}

inline Integers to_integers(const Poly& element) {
  const Coeffs coeffs = element.ring().coefficients(element);
  Integers values;
  for (size_t i = 0; i < coeffs.n(); ++i) values.push_back(coeffs[i]);
  return values;
}

inline Bytes fixture(const std::string& name) {
  std::ifstream file(FIXTURES "/objects-v1/" + name, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const auto view = std::as_bytes(std::span(bytes));
  return {view.begin(), view.end()};
}

using OnEachBackend = testing::TestWithParam<Backend>;

#define ON_EACH_BACKEND(suite)                                               \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(available_backends()), \
                           testing::PrintToStringParamName())

}  // namespace abebench
