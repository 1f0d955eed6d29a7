// FAME's two forms, as cpabe.h sees them.
#pragma once

#include "abebench/schemes/fame.h"
#include "abebench/schemes/fame_kp.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

inline void show(VectorLine& line, const std::string& name, fame_base::Uses uses) {
  line.json[name] = uses.count;
}

inline void show(VectorLine& line, const std::string& name, const fame_base::Copies& copies) {
  show(line, name, copies.triples);
}

struct Fame : Subject {
  static constexpr const char* kName = "fame";
  using Authority = fame::Authority;
  using SecretKey = fame::SecretKey;
  using Ciphertext = fame::Ciphertext;
  using PreparedPublic = fame::PreparedPublic;
  using PreparedSecret = fame::PreparedSecret;

  static constexpr auto access_structure = fame::access_structure;
  static constexpr auto is_consistent = fame::is_consistent;
  static constexpr auto keygen = fame::keygen;
  static constexpr auto encrypt = fame::encrypt;
  static constexpr auto setup = fame::setup;
  static pairing::Gt some_element(const auto& pub) { return pub.T[0]; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c, const auto&... opening) {
    return fame::decrypt(key, c, opening...);
  }
};

struct FameKp : Subject {
  static constexpr const char* kName = "fame-kp";
  using Authority = fame_kp::Authority;
  using SecretKey = fame_kp::SecretKey;
  using Ciphertext = fame_kp::Ciphertext;
  using PreparedPublic = fame_kp::PreparedPublic;
  using PreparedSecret = fame_kp::PreparedSecret;

  static constexpr auto access_structure = fame_kp::access_structure;
  static constexpr auto is_consistent = fame_kp::is_consistent;
  static constexpr auto keygen = fame_kp::keygen;
  static constexpr auto encrypt = fame_kp::encrypt;
  static constexpr auto setup = fame_kp::setup;
  static pairing::Gt some_element(const auto& pub) { return pub.T[0]; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c, const auto&... opening) {
    return fame_kp::decrypt(key, c, opening...);
  }
};

}  // namespace abebench::driver
