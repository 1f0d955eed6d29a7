// FAME's ciphertext-policy ABE (Agrawal and Chase, CCS 2017).
#pragma once

#include "abebench/schemes/fame_base.h"

namespace abebench::fame {

using namespace fame_base;

inline constexpr std::string_view kTag = "abebench fame";

struct SecretKey {
  bool operator==(const SecretKey&) const = default;

  std::array<G2, 3> R;
  Triple K_0;
  ByAttribute<Copies> parts;  // The K_x.
};

struct Ciphertext {
  bool operator==(const Ciphertext&) const = default;

  AccessStructure structure;
  Gt C;
  std::array<G2, 3> E;
  std::vector<Triple> rows;  // The C_i.
};

using PreparedSecret = PreparedKey<SecretKey>;

SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng);
// Throws InvalidArgument if the policy uses an attribute more often than setup allows.
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng);

// Nothing unless the key satisfies the policy.
std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c);
// On any rows of the key's attributes, with no test of the policy.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening);

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Groups>("fame secret key")
      .add("R", &SecretKey::R)
      .add("K_0", &SecretKey::K_0)
      .add("K_x", &SecretKey::parts);
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Groups>("fame ciphertext")
      .add("structure", &Ciphertext::structure, formats::PolicyText{kAndGates})
      .add("C", &Ciphertext::C)
      .add("E", &Ciphertext::E)
      .add("C_i", &Ciphertext::rows, formats::PerRow<Triple>());
}

}  // namespace abebench::fame
