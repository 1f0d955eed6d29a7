// Bethencourt, Sahai and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/bsw.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Bsw {
  static constexpr const char* kName = "bsw";
  using Params = pairing::Groups;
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
  static Authority setup(const Params& groups, const policy::Attributes&, Rng& rng) {
    return bsw::setup(groups, rng);
  }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c) {
    return bsw::decrypt(key, c);
  }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c,
                      const policy::Opening& opening) {
    return bsw::decrypt(key, c, opening);
  }
  template <class Object>
  static Object deserialise(const Params& groups, const Bytes& bytes) {
    return bsw::deserialise<Object>(groups, bytes);
  }

  static Json keys_to_json(const Authority& authority, const SecretKey& key) {
    Json line = {{"h", to_json(authority.pub.h)},
                 {"Y", to_json(authority.pub.Y)},
                 {"beta", to_json(authority.master.beta)},
                 {"alphaQ", to_json(authority.master.alphaQ)},
                 {"D", to_json(key.D)}};
    for (const auto& [j, part] : key.parts) {
      line["D_j"][j] = to_json(part.D);
      line["D_prime_j"][j] = to_json(part.D_prime);
    }
    return line;
  }

  static Json ciphertext_to_json(const Ciphertext& c) {
    Json line = {{"C_tilde", to_json(c.C_tilde)}, {"C", to_json(c.C)}};
    for (const auto& [C, C_prime] : c.leaves) {
      line["C_y"].push_back(to_json(C));
      line["C_prime_y"].push_back(to_json(C_prime));
    }
    return line;
  }
};

}  // namespace abebench::driver
