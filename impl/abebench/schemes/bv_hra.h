// BV re-encryption that is secure against honest re-encryptions (HRA), after Cohen et al.
// (ePrint 2024/681). docs/reencryption.md has the model.
//
// Nothing here checks a ciphertext. To encrypt people's data, use bv_capsules.h.
#pragma once

#include "abebench/sampling/flood.h"
#include "abebench/schemes/pre_params.h"

namespace abebench::bv_hra {

// Checked for range only: how wide the flood must be, and q for it, is the solver's question.
class Params : public PreParams {
 public:
  static constexpr size_t kMaxHops = 6;

  struct Flooding {
    int bits;  // The first hop adds noise of width 2^bits.
    size_t hops;
  };

  // Throws InvalidArgument. Sigma is at most 17, so that no error is drawn by rejection.
  Params(std::shared_ptr<const Ring> ring, Literal literal, Flooding flooding);

  size_t hops() const { return floods_.size(); }
  // Of the re-encryption that follows `done` others. Each flood hides the one before it.
  const Flood& flood(size_t done) const { return floods_.at(done); }
  // Adds p (e + f), for a fresh error e and a fresh f from that flood.
  void add_flood(Poly& to, size_t done, Rng& rng) const;
  size_t table_bytes() const;
  std::string description() const;

 private:
  Gaussian errors_;
  Poly p_;
  std::vector<Flood> floods_;
};

struct SecretKey {
  Poly s;
  bool operator==(const SecretKey&) const = default;
};

struct PublicKey {
  Digest seed;
  Poly a, b;  // `a` follows from the seed, and is not stored.
  bool operator==(const PublicKey&) const = default;
};

struct KeyPair {
  SecretKey secret;
  PublicKey pub;
};

// (gamma[i], beta[i]) encrypts -2^(r i) s under the delegatee's public key.
struct ReKey {
  PublicKey from;
  std::vector<Poly> beta, gamma;
  bool operator==(const ReKey&) const = default;
};

struct Ciphertext {
  Poly c0, c1;
  size_t hop = 0;  // How often it has been re-encrypted.
  bool operator==(const Ciphertext&) const = default;
};

// The first thing that keygen draws.
SecretKey secret_key(const Params& params, Rng& rng);
KeyPair keygen(const Params& params, Rng& rng);
ReKey rekeygen(const Params& params, const KeyPair& delegator, const PublicKey& delegatee,
               Rng& rng);
Ciphertext encrypt(const Params& params, const PublicKey& key, const Message& m, Rng& rng);
// Throws InvalidArgument if the ciphertext has made all the hops that the parameters allow.
Ciphertext reencrypt(const Params& params, const ReKey& key, const Ciphertext& c, Rng& rng);
// Its first half, which leaves the ciphertext under the same key.
Ciphertext flooded(const Params& params, const PublicKey& key, Ciphertext c, Rng& rng);
Message decrypt(const Params& params, const SecretKey& key, const Ciphertext& c);
// The message plus p times the noise.
Poly phase(const SecretKey& key, const Ciphertext& c);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

struct FromSeed {
  static void write(const Params&, Writer&, const Poly&) {}
  static Poly read(const Params& params, Reader&, const Digest& seed);
};

struct HopCount {
  static void write(const Params&, Writer& out, size_t hop) { out.count(hop); }
  static size_t read(const Params& params, Reader& in);
};

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("bv-hra secret key").add("s", &SecretKey::s);
}

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("bv-hra public key")
      .add("seed", &PublicKey::seed)
      .add("a", &PublicKey::a, FromSeed())
      .add("b", &PublicKey::b);
}

constexpr auto fields(std::type_identity<ReKey>) {
  return Fields<Params>("bv-hra re-encryption key")
      .add("from", &ReKey::from)
      .add("beta", &ReKey::beta, formats::PerDigit())
      .add("gamma", &ReKey::gamma, formats::PerDigit());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Params>("bv-hra ciphertext")
      .add("c0", &Ciphertext::c0)
      .add("c1", &Ciphertext::c1)
      .add("", &Ciphertext::hop, HopCount());
}

}  // namespace abebench::bv_hra
