// Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/waters.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Waters {
  static constexpr const char* kName = "waters";
  using Params = pairing::Groups;
  using Authority = waters::Authority;
  using SecretKey = waters::SecretKey;
  using Ciphertext = waters::Ciphertext;
  using PreparedPublic = waters::PreparedPublic;
  using PreparedSecret = waters::PreparedSecret;

  static constexpr auto access_structure = waters::access_structure;
  static constexpr auto setup = waters::setup;
  static constexpr auto is_consistent = waters::is_consistent;
  static constexpr auto keygen = waters::keygen;
  static constexpr auto encrypt = waters::encrypt;
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c) {
    return waters::decrypt(key, c);
  }
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c,
                      const policy::Opening& opening) {
    return waters::decrypt(key, c, opening);
  }
  template <class Object>
  static Object deserialise(const Params& groups, const Bytes& bytes) {
    return waters::deserialise<Object>(groups, bytes);
  }

  static Json keys_to_json(const Authority& authority, const SecretKey& key) {
    Json line = {{"aP", to_json(authority.pub.aP)},
                 {"Y", to_json(authority.pub.Y)},
                 {"MSK", to_json(authority.master.alphaP)},
                 {"K", to_json(key.K)},
                 {"L", to_json(key.L)}};
    for (const auto& [x, H] : authority.pub.H) line["H"][x] = to_json(H);
    for (const auto& [x, K_x] : key.parts) line["K_x"][x] = to_json(K_x);
    return line;
  }

  static Json ciphertext_to_json(const Ciphertext& c) {
    Json line = {{"C", to_json(c.C)}, {"C_prime", to_json(c.C_prime)}};
    for (const auto& [C, D] : c.rows) {
      line["C_i"].push_back(to_json(C));
      line["D_i"].push_back(to_json(D));
    }
    return line;
  }
};

}  // namespace abebench::driver
