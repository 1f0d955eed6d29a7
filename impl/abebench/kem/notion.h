#pragma once

#include <stdexcept>

namespace abebench::kem {

// What a ciphertext withstands: chosen plaintexts, as the papers claim, or chosen ciphertexts.
// An authority has one notion for life. To decrypt under the first gives away the second.
enum class Notion { cpa, cca };

inline constexpr const char* kOtherAuthority =
    "the master key is of another authority than the public key";

// A capsule that was not honestly made for this key. The error tells nothing else.
struct Rejected : std::runtime_error {
  Rejected()
      : std::runtime_error(
            "the key does not open this ciphertext: it is the wrong key, or the ciphertext was "
            "changed") {}
};

}  // namespace abebench::kem
