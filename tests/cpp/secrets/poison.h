// Marks secrets as uninitialised, so that Valgrind or MemorySanitizer reports each branch and each
// address that depends on one.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "abebench/core/rng.h"
#include "abebench/pairing/groups.h"

#ifdef WITH_MEMORY_SANITIZER
#include <sanitizer/msan_interface.h>
#else
#include <valgrind/memcheck.h>
#endif

namespace abebench {

#ifdef WITH_MEMORY_SANITIZER
inline void poison(void* bytes, size_t size) { __msan_poison(bytes, size); }
inline void unpoison(void* bytes, size_t size) { __msan_unpoison(bytes, size); }
inline bool is_poisoned(const void* bytes, size_t size) {
  return __msan_test_shadow(bytes, size) >= 0;
}
#else
inline void poison(void* bytes, size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(bytes, size); }
inline void unpoison(void* bytes, size_t size) { VALGRIND_MAKE_MEM_DEFINED(bytes, size); }
inline bool is_poisoned(const void* bytes, size_t size) {
  std::vector<char> marks(size);
  return VALGRIND_GET_VBITS(bytes, marks.data(), size) == 1 &&
         std::ranges::any_of(marks, std::identity());
}
#endif

template <class Range>
Range secret(Range values) {
  poison(values.data(), values.size() * sizeof(values[0]));
  return values;
}

// All that is drawn from it is secret. This takes Valgrind, which sees into OpenSSL.
inline Rng secret_stream() { return Rng(secret(hash("secrets", "seed"))); }

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

// The control: a result that is not poisoned shows that the checker has followed nothing.
void expect_secret(const auto& values) {
  expect(is_poisoned(std::data(values), std::size(values) * sizeof(values[0])),
         "the poison did not reach a result");
}

// `groups`, or a planted leak: `leak-by-branch` or `leak-by-address`. It prints some results.
void check_library(std::string_view name, const pairing::Groups& groups);
void check_schemes(const pairing::Groups& groups);
void check_lattices(Backend backend);

}  // namespace abebench
