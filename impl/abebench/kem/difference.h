// Compares two objects to their end, where operator== stops at the first field that differs. After
// a forged ciphertext, that field would show whether it decrypted to the forger's message (Guo,
// Johansson and Nilsson, CRYPTO 2020).
#pragma once

#include <ranges>
#include <span>

#include "abebench/core/secret.h"
#include "abebench/ring/ring.h"
#include "abebench/schemes/fields.h"

namespace abebench::kem {

// Zero exactly if they are equal. The result is as secret as the objects, whose shapes are public.
template <class T>
unsigned difference(const T& a, const T& b) {
  unsigned bits = 0;
  if constexpr (std::is_same_v<T, Poly>) {
    bits = difference(a.slots(), b.slots());
  } else if constexpr (std::is_same_v<T, Coeffs>) {
    const auto limbs = [](const Coeffs& c) { return std::span(c.plane(0), c.plane(c.planes())); };
    bits = difference(std::as_bytes(limbs(a)), std::as_bytes(limbs(b)));
  } else if constexpr (HasFields<T>) {
    std::apply(
        [&](const auto&... field) {
          ((bits |= difference(a.*field.member, b.*field.member)), ...);
        },
        kFieldsOf<T>.list);
  } else if constexpr (std::ranges::sized_range<T>) {
    if (a.size() != b.size()) return 1;
    if constexpr (std::is_same_v<std::ranges::range_value_t<T>, std::byte>) {
      bits = difference_of_bytes(a.data(), b.data(), a.size());
    } else {
      auto other = b.begin();
      for (const auto& value : a) bits |= difference(value, *other++);
    }
  } else if constexpr (requires { a.first, a.second; }) {
    bits = difference(a.first, b.first) | difference(a.second, b.second);
  } else if constexpr (requires { a.triples; }) {
    bits = difference(a.triples, b.triples);
  } else if constexpr (requires { *a; }) {
    bits = difference(*a, *b);
  } else {
    bits = a != b;  // An element of a group, or a part of a policy.
  }
  return opaque(bits);
}

}  // namespace abebench::kem
