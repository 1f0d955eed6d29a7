// FAME's key-policy ABE (Agrawal and Chase, CCS 2017).
#pragma once

#include "abebench/schemes/fame_base.h"

namespace abebench::fame_kp {

using namespace fame_base;

inline constexpr std::string_view kTag = "abebench fame-kp";

struct SecretKey {
  bool operator==(const SecretKey&) const = default;

  AccessStructure structure;
  std::array<G2, 3> R;
  std::vector<Triple> rows;  // The K_i.
};

struct Ciphertext {
  bool operator==(const Ciphertext&) const = default;

  Gt C;
  std::array<G2, 3> E;
  ByAttribute<Copies> parts;  // The C_x.
};

using PreparedSecret = PreparedKey<SecretKey>;

// Throws InvalidArgument if the policy uses an attribute more often than setup allows.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master,
                 const AccessStructure& structure, Rng& rng);
Ciphertext encrypt(const PreparedPublic& pub, const Attributes& attributes, const Gt& m, Rng& rng);

// Nothing unless the ciphertext's attributes satisfy the key's policy.
std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c);
// On any rows of the ciphertext's attributes, with no test of the policy.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening);

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Groups>("fame-kp secret key")
      .add("structure", &SecretKey::structure, formats::PolicyText{kAndGates})
      .add("R", &SecretKey::R)
      .add("K_i", &SecretKey::rows, formats::PerRow<Triple>());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Groups>("fame-kp ciphertext")
      .add("C", &Ciphertext::C)
      .add("E", &Ciphertext::E)
      .add("C_x", &Ciphertext::parts);
}

}  // namespace abebench::fame_kp
