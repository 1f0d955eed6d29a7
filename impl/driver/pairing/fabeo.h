// FABEO's two forms, as cpabe.h sees them.
#pragma once

#include "abebench/schemes/fabeo.h"
#include "abebench/schemes/fabeo_kp.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Fabeo : Subject {
  static constexpr const char* kName = "fabeo";
  using Authority = fabeo::Authority;
  using SecretKey = fabeo::SecretKey;
  using Ciphertext = fabeo::Ciphertext;
  using PreparedPublic = fabeo::PreparedPublic;
  using PreparedSecret = fabeo::PreparedSecret;

  static constexpr auto access_structure = fabeo::access_structure;
  static constexpr auto is_consistent = fabeo::is_consistent;
  static constexpr auto keygen = fabeo::keygen;
  static constexpr auto encrypt = fabeo::encrypt;
  static constexpr auto setup = fabeo::setup;
  static pairing::Gt some_element(const auto& pub) { return pub.T; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c, const auto&... opening) {
    return fabeo::decrypt(key, c, opening...);
  }
};

struct FabeoKp : Subject {
  static constexpr const char* kName = "fabeo-kp";
  using Authority = fabeo_kp::Authority;
  using SecretKey = fabeo_kp::SecretKey;
  using Ciphertext = fabeo_kp::Ciphertext;
  using PreparedPublic = fabeo_kp::PreparedPublic;
  using PreparedSecret = fabeo_kp::PreparedSecret;

  static constexpr auto access_structure = fabeo_kp::access_structure;
  static constexpr auto is_consistent = fabeo_kp::is_consistent;
  static constexpr auto keygen = fabeo_kp::keygen;
  static constexpr auto encrypt = fabeo_kp::encrypt;
  static constexpr auto setup = fabeo_kp::setup;
  static pairing::Gt some_element(const auto& pub) { return pub.T; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c, const auto&... opening) {
    return fabeo_kp::decrypt(key, c, opening...);
  }
};

}  // namespace abebench::driver
