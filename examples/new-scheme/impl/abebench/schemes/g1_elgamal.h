// ElGamal encryption in G1. A message is a point, and P is the generator.
#pragma once

#include "abebench/schemes/cpabe.h"

namespace abebench::g1_elgamal {

using pairing::G1, pairing::Groups, pairing::Scalar;

struct SecretKey {
  Scalar x;
  bool operator==(const SecretKey&) const = default;
};

struct PublicKey {
  G1 H;  // x P
  bool operator==(const PublicKey&) const = default;
};

struct KeyPair {
  SecretKey secret;
  PublicKey pub;
};

struct Ciphertext {
  G1 C0, C1;
  bool operator==(const Ciphertext&) const = default;
};

inline KeyPair keygen(const Groups& groups, Rng& rng) {
  const Scalar x = groups.random(rng);
  return {{x}, {x * groups.p()}};
}

inline Ciphertext encrypt(const Groups& groups, const PublicKey& key, const G1& M, Rng& rng) {
  const Scalar r = groups.random(rng);
  return {r * groups.p(), M + r * key.H};
}

inline G1 decrypt(const SecretKey& key, const Ciphertext& c) { return c.C1 - key.x * c.C0; }

using abebench::deserialise, abebench::serialise;

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Groups>("g1-elgamal secret key").add("x", &SecretKey::x);
}

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Groups>("g1-elgamal public key").add("H", &PublicKey::H);
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Groups>("g1-elgamal ciphertext")
      .add("C0", &Ciphertext::C0)
      .add("C1", &Ciphertext::C1);
}

}  // namespace abebench::g1_elgamal
