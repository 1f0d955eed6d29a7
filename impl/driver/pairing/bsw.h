// Bethencourt, Sahai and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/bsw.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Bsw : Subject {
  static constexpr const char* kName = "bsw";
  using Authority = bsw::Authority;
  using SecretKey = bsw::SecretKey;
  using Ciphertext = bsw::Ciphertext;
  using PreparedPublic = bsw::PreparedPublic;
  using PreparedSecret = bsw::PreparedSecret;

  static constexpr auto access_structure = bsw::access_structure;
  static constexpr auto is_consistent = bsw::is_consistent;
  static constexpr auto keygen = bsw::keygen;
  static constexpr auto encrypt = bsw::encrypt;
  // Any string is an attribute, so there is no universe to fix.
  static Authority setup(const pairing::Groups& groups, const policy::Attributes&, Rng& rng) {
    return bsw::setup(groups, rng);
  }
  static pairing::Gt some_element(const auto& pub) { return pub.Y; }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c) {
    return bsw::decrypt(key, c);
  }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c,
                      const policy::Opening& opening) {
    return bsw::decrypt(key, c, opening);
  }
};

}  // namespace abebench::driver
