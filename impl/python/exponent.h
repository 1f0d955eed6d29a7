// A scalar with what may be known of it.
#pragma once

#include <algorithm>
#include <optional>

#include "abebench/pairing/scalar.h"

namespace abebench::python {

// It is public only if it follows from integers, and from a policy's opening or matrix. Nothing
// here looks at the value of any other.
struct InZr {
  explicit InZr(const pairing::Scalar& value, bool is_public = false)
      : value(value), is_public(is_public), small(is_public ? short_value(value) : std::nullopt) {}

  pairing::Scalar value;
  bool is_public;
  std::optional<int32_t> small;  // Of a public one that is short, as most weights are.

 private:
  static std::optional<int32_t> short_value(const pairing::Scalar& k) {
    for (const int32_t sign : {1, -1}) {
      const auto limbs = (sign > 0 ? k : -k).integer();
      const auto is_zero = [](pairing::Word word) { return word == 0; };
      if (limbs[0] <= INT32_MAX && std::all_of(limbs.begin() + 1, limbs.end(), is_zero))
        return sign * static_cast<int32_t>(limbs[0]);
    }
    return std::nullopt;
  }
};

}  // namespace abebench::python
