// FABEO's ciphertext-policy ABE (Riepel and Wee, CCS 2022). A policy may repeat an attribute.
#pragma once

#include "abebench/schemes/fabeo_base.h"

namespace abebench::fabeo {

using namespace fabeo_base;

inline constexpr std::string_view kTag = "abebench fabeo";

struct SecretKey {
  bool operator==(const SecretKey&) const = default;

  G2 R;
  G1 K_0;
  ByAttribute<G1> parts;  // The K_x.
};

struct Ciphertext {
  bool operator==(const Ciphertext&) const = default;

  AccessStructure structure;
  Gt C;
  G2 E_0;
  std::vector<G2> E;     // One for each use of the most used attribute.
  std::vector<G1> rows;  // The C_i.
};

// It adds a table for B, the hash of a reserved input.
struct PreparedPublic : fabeo_base::PreparedPublic {
  PreparedPublic(const Groups& groups, const PublicKey& key);
  size_t bytes() const { return fabeo_base::PreparedPublic::bytes() + B->bytes(); }

  FixedG1 B;
};

using PreparedSecret = PreparedKey<SecretKey>;

SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng);
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng);

// Nothing unless the key satisfies the policy.
std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c);
// On any rows of the key's attributes, with no test of the policy.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening);

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Groups>("fabeo secret key")
      .add("R", &SecretKey::R)
      .add("K_0", &SecretKey::K_0)
      .add("K_x", &SecretKey::parts);
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Groups>("fabeo ciphertext")
      .add("structure", &Ciphertext::structure, formats::PolicyText{kAndGates})
      .add("C", &Ciphertext::C)
      .add("E_0", &Ciphertext::E_0)
      .add("E_j", &Ciphertext::E, formats::PerUse<G2>())
      .add("C_i", &Ciphertext::rows, formats::PerRow<G1>());
}

}  // namespace abebench::fabeo
