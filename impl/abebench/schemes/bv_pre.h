// BV-PRE (Section 5 of the re-encryption paper): unidirectional, multi-hop, IND-CPA-secure under
// Ring-LWE.
#pragma once

#include <span>
#include <vector>

#include "abebench/schemes/pre_params.h"

namespace abebench::bv_pre {

using Params = PreParams;

struct SecretKey {
  Poly s;
  bool operator==(const SecretKey&) const = default;
};

struct PublicKey {
  Poly a, b;
  bool operator==(const PublicKey&) const = default;
};

struct KeyPair {
  SecretKey secret;
  PublicKey pub;
};

// What Preprocess gives. The paper calls it public, but s = theta[0] - gamma[0], so a proxy that
// sees it learns the delegator's key. It must travel in secret from the delegatee to whoever runs
// rekeygen, and serve one delegation only: it cannot be copied, and rekeygen consumes it.
struct DelegationSecret {
  DelegationSecret(std::vector<Poly> beta, std::vector<Poly> theta)
      : beta(std::move(beta)), theta(std::move(theta)) {}
  DelegationSecret(DelegationSecret&&) = default;
  DelegationSecret& operator=(DelegationSecret&&) = default;

  std::vector<Poly> beta, theta;
};

struct ReKey {
  std::vector<Poly> beta, gamma;
  bool operator==(const ReKey&) const = default;
};

struct Ciphertext {
  Poly c0, c1;
  bool operator==(const Ciphertext&) const = default;
};

struct Decomposed {
  std::vector<Poly> digits;  // Of c1.
  Poly c0;
};

KeyPair keygen(const Params& params, Rng& rng);
DelegationSecret preprocess(const Params& params, const SecretKey& delegatee, Rng& rng);
// Throws InvalidArgument if `secret` has been used before.
ReKey rekeygen(const Params& params, const SecretKey& delegator, DelegationSecret&& secret);
Ciphertext encrypt(const Params& params, const PublicKey& key, const Message& m, Rng& rng);
Ciphertext reencrypt(const Params& params, const ReKey& key, const Ciphertext& c);
// The two halves of reencrypt. The first needs no key, so a broker does it once for all its keys.
Decomposed decompose(const Params& params, const Ciphertext& c);
Ciphertext switch_key(const ReKey& key, const Decomposed& c);
Message decrypt(const Params& params, const SecretKey& key, const Ciphertext& c);
// The message plus p times the noise. Decryption is right while this stays below q / 2.
Poly phase(const SecretKey& key, const Ciphertext& c);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("bv-pre secret key").add("s", &SecretKey::s);
}

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("bv-pre public key").add("a", &PublicKey::a).add("b", &PublicKey::b);
}

constexpr auto fields(std::type_identity<DelegationSecret>) {
  return Fields<Params>("bv-pre delegation secret")
      .add("beta", &DelegationSecret::beta, formats::PerDigit())
      .add("theta", &DelegationSecret::theta, formats::PerDigit());
}

constexpr auto fields(std::type_identity<ReKey>) {
  return Fields<Params>("bv-pre re-encryption key")
      .add("beta", &ReKey::beta, formats::PerDigit())
      .add("gamma", &ReKey::gamma, formats::PerDigit());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Params>("bv-pre ciphertext").add("c0", &Ciphertext::c0).add("c1", &Ciphertext::c1);
}

}  // namespace abebench::bv_pre
