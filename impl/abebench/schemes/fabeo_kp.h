// FABEO's key-policy ABE (Riepel and Wee, CCS 2022). A policy may repeat an attribute.
#pragma once

#include "abebench/schemes/fabeo_base.h"

namespace abebench::fabeo_kp {

using namespace fabeo_base;

inline constexpr std::string_view kTag = "abebench fabeo-kp";

struct SecretKey {
  bool operator==(const SecretKey&) const = default;

  AccessStructure structure;
  std::vector<G2> R;     // One for each use of the most used attribute.
  std::vector<G1> rows;  // The K_i.
};

struct Ciphertext {
  bool operator==(const Ciphertext&) const = default;

  Gt C;
  G2 E;
  ByAttribute<G1> parts;  // The C_x.
};

using PreparedSecret = PreparedKey<SecretKey>;

SecretKey keygen(const PreparedPublic& pub, const MasterKey& master,
                 const AccessStructure& structure, Rng& rng);
Ciphertext encrypt(const PreparedPublic& pub, const Attributes& attributes, const Gt& m, Rng& rng);

// Nothing unless the ciphertext's attributes satisfy the key's policy.
std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c);
// On any rows of the ciphertext's attributes, with no test of the policy.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening);

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Groups>("fabeo-kp secret key")
      .add("structure", &SecretKey::structure, formats::PolicyText{kAndGates})
      .add("R_j", &SecretKey::R, formats::PerUse<G2>())
      .add("K_i", &SecretKey::rows, formats::PerRow<G1>());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Groups>("fabeo-kp ciphertext")
      .add("C", &Ciphertext::C)
      .add("E", &Ciphertext::E)
      .add("C_x", &Ciphertext::parts);
}

}  // namespace abebench::fabeo_kp
