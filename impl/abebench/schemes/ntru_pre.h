// NTRU-ABD-PRE (Section 4 of the re-encryption paper): unidirectional, for one or two hops,
// IND-CPA-secure under Ring-LWE and an NTRU assumption with wide keys.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "abebench/schemes/pre_params.h"

namespace abebench::ntru_pre {

class Params : public PreParams {
 public:
  // sigma_k is the width of the keys: by default, the least that Eq. 3 allows.
  Params(std::shared_ptr<const Ring> ring, Literal literal, std::optional<double> sigma_k = {});

  double sigma_k() const { return keys_.sigma(); }
  size_t table_bytes() const { return PreParams::table_bytes() + keys_.table_bytes(); }
  // p e, for a fresh e from the key distribution.
  Poly scaled_key_noise(Rng& rng) const;

 private:
  Gaussian keys_;
};

struct SecretKey {
  Poly f;
  bool operator==(const SecretKey&) const = default;
};

struct PublicKey {
  Poly h;
  bool operator==(const PublicKey&) const = default;
};

struct KeyPair {
  SecretKey secret;
  PublicKey pub;
};

struct ReKey {
  std::vector<Poly> gamma;
  bool operator==(const ReKey&) const = default;
};

struct Ciphertext {
  Poly c;
  bool operator==(const Ciphertext&) const = default;
};

struct Decomposed {
  std::vector<Poly> digits;
};

// Throws InvalidArgument if q is so small against n that hardly any f is invertible.
KeyPair keygen(const Params& params, Rng& rng);
ReKey rekeygen(const Params& params, const SecretKey& delegator, const PublicKey& delegatee,
               Rng& rng);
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
  return Fields<Params>("ntru-pre secret key").add("f", &SecretKey::f);
}

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("ntru-pre public key").add("h", &PublicKey::h);
}

constexpr auto fields(std::type_identity<ReKey>) {
  return Fields<Params>("ntru-pre re-encryption key")
      .add("gamma", &ReKey::gamma, formats::PerDigit());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Params>("ntru-pre ciphertext").add("c", &Ciphertext::c);
}

}  // namespace abebench::ntru_pre
