// Rouselakis and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/rw13.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Rw13 : Subject {
  static constexpr const char* kName = "rw13";
  using Authority = rw13::Authority;
  using SecretKey = rw13::SecretKey;
  using Ciphertext = rw13::Ciphertext;
  using PreparedPublic = rw13::PreparedPublic;
  using PreparedSecret = rw13::PreparedSecret;

  static constexpr auto access_structure = rw13::access_structure;
  static constexpr auto is_consistent = rw13::is_consistent;
  static constexpr auto keygen = rw13::keygen;
  static constexpr auto encrypt = rw13::encrypt;
  static constexpr auto setup = rw13::setup;
  static pairing::Gt some_element(const auto& pub) { return pub.T; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c, const auto&... opening) {
    return rw13::decrypt(key, c, opening...);
  }
};

}  // namespace abebench::driver
