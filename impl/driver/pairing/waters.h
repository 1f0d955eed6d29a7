// Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/waters.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Waters : Subject {
  static constexpr const char* kName = "waters";
  using Authority = waters::Authority;
  using SecretKey = waters::SecretKey;
  using Ciphertext = waters::Ciphertext;
  using PreparedPublic = waters::PreparedPublic;
  using PreparedSecret = waters::PreparedSecret;

  static constexpr auto access_structure = waters::access_structure;
  static constexpr auto setup = waters::setup;
  static constexpr auto admit = waters::admit;
  static constexpr auto is_consistent = waters::is_consistent;
  static constexpr auto keygen = waters::keygen;
  static constexpr auto encrypt = waters::encrypt;
  static pairing::Gt some_element(const auto& pub) { return pub.Y; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c) {
    return waters::decrypt(key, c);
  }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c,
                      const policy::Opening& opening) {
    return waters::decrypt(key, c, opening);
  }
};

}  // namespace abebench::driver
