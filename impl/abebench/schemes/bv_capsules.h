// Key encapsulation over bv_hra.h, which refuses forged capsules. docs/reencryption.md says against
// whom, and what lies outside that.
//
// A fresh capsule is Fujisaki and Okamoto's: its coins follow from its secret and the public key.
// A re-encrypted one also carries a receipt: the first public key, a digest of the fresh capsule,
// and the broker's tag. The receiver checks the tag, decrypts, and makes the fresh capsule again.
//
// A user has a key pair for each count of hops, all from one seed. That of the last hop belongs to
// one delegation alone. So whoever can forge a tag never gets to probe the key of fresh capsules.
#pragma once

#include <optional>

#include "abebench/schemes/bv_hra.h"

namespace abebench::bv_capsules {

using bv_hra::Params;

// A user's name is the digest of this key.
struct PublicKey {
  bv_hra::PublicKey key;
  bool operator==(const PublicKey&) const = default;
};

struct SecretKey {
  Digest seed;
  bool operator==(const SecretKey&) const = default;
};

// A public key with its name, and a secret key with what follows from it.
struct Recipient {
  Recipient(const Params& params, PublicKey pub);
  PublicKey pub;
  Digest name;
};

struct User {
  User(const Params& params, const SecretKey& secret);
  SecretKey secret;
  bv_hra::KeyPair pair;
  Recipient recipient;
};

// What the delegatee sends the delegator. Its tag keys must stay between those two and the broker.
struct Delegation {
  struct Hop {
    bv_hra::PublicKey key;
    Digest tag_key;
    bool operator==(const Hop&) const = default;
  };
  Digest to, nonce;
  std::vector<Hop> hops;
  bool operator==(const Delegation&) const = default;
};

struct ReKey {
  struct Hop {
    Digest arriving;  // Gives the tag keys of the capsules that come in. Zero for fresh ones.
    bv_hra::ReKey key;
    Digest tag_key;
    bool operator==(const Hop&) const = default;
  };
  Digest from, to, nonce;
  std::vector<Hop> hops;
  bool operator==(const ReKey&) const = default;
};

struct Receipt {
  bv_hra::PublicKey origin;
  Digest original, nonce, tag;
  bool operator==(const Receipt&) const = default;
};

struct Capsule {
  bv_hra::Ciphertext c;
  Digest to;
  std::optional<Receipt> receipt;  // There is one exactly if c.hop > 0.
  bool operator==(const Capsule&) const = default;
};

struct Encapsulated {
  Digest key;
  Capsule capsule;
};

// A secret takes one coefficient for each bit. Every function below throws InvalidArgument for a
// smaller n.
constexpr size_t kMinDegree = 256;

User keygen(const Params& params, Rng& rng);
// Each delegator must get one of his own.
Delegation preprocess(const Params& params, const User& delegatee, Rng& rng);
ReKey rekeygen(const Params& params, const User& delegator, const Delegation& delegation, Rng& rng);
Encapsulated encapsulate(const Params& params, const Recipient& to, Rng& rng);
// Throws InvalidArgument if the capsule is not for the key's delegator, has made all its hops, or
// comes from an earlier hop with a wrong tag.
Capsule reencrypt(const Params& params, const ReKey& key, const Capsule& capsule, Rng& rng);
// Nothing if the capsule is forged. Throws InvalidArgument if it is for another user.
std::optional<Digest> decapsulate(const Params& params, const User& user, const Capsule& capsule);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

template <class Hop>
struct PerHop {
  static void write(const Params& params, Writer& out, const std::vector<Hop>& hops) {
    require(hops.size() == params.hops(), "the object was made for another number of hops");
    for (const Hop& hop : hops) formats::Usual<Hop>::write(params, out, hop);
  }
  static std::vector<Hop> read(const Params& params, Reader& in) {
    std::vector<Hop> hops;
    while (hops.size() < params.hops()) hops.push_back(formats::Usual<Hop>::read(params, in));
    return hops;
  }
};

struct AfterAHop {
  static void write(const Params& params, Writer& out, const std::optional<Receipt>& receipt,
                    const bv_hra::Ciphertext& c);
  static std::optional<Receipt> read(const Params& params, Reader& in, const bv_hra::Ciphertext& c);
};

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("bv-capsules public key").add("key", &PublicKey::key);
}

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("bv-capsules secret key").add("seed", &SecretKey::seed);
}

constexpr auto fields(std::type_identity<Delegation::Hop>) {
  return Fields<Params>()
      .add("key", &Delegation::Hop::key)
      .add("tag_key", &Delegation::Hop::tag_key);
}

constexpr auto fields(std::type_identity<Delegation>) {
  return Fields<Params>("bv-capsules delegation")
      .add("to", &Delegation::to)
      .add("nonce", &Delegation::nonce)
      .add("hops", &Delegation::hops, PerHop<Delegation::Hop>());
}

constexpr auto fields(std::type_identity<ReKey::Hop>) {
  return Fields<Params>()
      .add("arriving", &ReKey::Hop::arriving)
      .add("key", &ReKey::Hop::key)
      .add("tag_key", &ReKey::Hop::tag_key);
}

constexpr auto fields(std::type_identity<ReKey>) {
  return Fields<Params>("bv-capsules re-encryption key")
      .add("from", &ReKey::from)
      .add("to", &ReKey::to)
      .add("nonce", &ReKey::nonce)
      .add("hops", &ReKey::hops, PerHop<ReKey::Hop>());
}

constexpr auto fields(std::type_identity<Receipt>) {
  return Fields<Params>()
      .add("origin", &Receipt::origin)
      .add("original", &Receipt::original)
      .add("nonce", &Receipt::nonce)
      .add("tag", &Receipt::tag);
}

constexpr auto fields(std::type_identity<Capsule>) {
  return Fields<Params>("bv-capsules capsule")
      .add("c", &Capsule::c)
      .add("to", &Capsule::to)
      .add("receipt", &Capsule::receipt, AfterAHop());
}

}  // namespace abebench::bv_capsules
