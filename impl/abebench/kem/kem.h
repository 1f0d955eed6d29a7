// Key encapsulation over any scheme with an authority. Under Notion::cca it is the transform of
// Fujisaki and Okamoto, with explicit rejection (Hofheinz, Hoevelmanns and Kiltz, TCC 2017). Under
// Notion::cpa the secret is the scheme's own message. docs/safety.md has the claims, and
// docs/formats.md the hashes and the order of the draws, on which stored capsules depend.
//
//   using Abe = kem::Kem<kem::OnPairings<abe::Fabeo>>;
//   auto [pub, master] = Abe::setup(groups, kem::Notion::cca, rng);
//   const Abe abe(groups, pub, kem::Notion::cca);
//   const auto key = abe.prepare(abe.keygen(abe.admit(master), {"a"}, rng));
//   const auto [secret, capsule] = abe.encapsulate(abe::Fabeo::access_structure("a or b"), rng);
//   assert(abe.decapsulate(key, capsule) == secret);
#pragma once

#include <optional>

#include "abebench/core/rng.h"
#include "abebench/kem/difference.h"
#include "abebench/kem/notion.h"

namespace abebench::kem {

// Spares the ring elements of an object their wiping, which would take a tenth of a decryption.
template <class T>
void mark_public(T& object) {
  if constexpr (requires { object.mark_public(); }) {
    object.mark_public();
  } else if constexpr (HasFields<T>) {
    std::apply([&](const auto&... field) { (mark_public(object.*field.member), ...); },
               kFieldsOf<T>.list);
  } else if constexpr (std::ranges::range<T>) {
    for (auto&& part : object) mark_public(part);
  }
}

// Scheme is one of those in pairings.h and lattices.h. A label is what a ciphertext is under: a
// policy, attributes or an identity.
template <class Scheme>
class Kem : public Scheme {
 public:
  using typename Scheme::Ciphertext, typename Scheme::Label, typename Scheme::Plaintext,
      typename Scheme::PreparedSecret;

  struct Encapsulated {
    Bytes secret;  // 32 bytes under Notion::cca. Otherwise it is not uniform, and must be hashed.
    Ciphertext capsule;
  };

  // `resources` are those of the scheme's constructor, if it needs any.
  Kem(const typename Scheme::Params& params, const typename Scheme::PublicKey& pub, Notion notion,
      auto&&... resources)
      : Scheme(params, pub, notion, resources...),
        notion_(notion),
        authority_(hash("abebench kem " + std::string(Scheme::kName), serialise(params, pub))) {}

  Encapsulated encapsulate(const Label& label, Rng& rng) const {
    return encapsulate(label, this->random_plaintext(rng), rng);
  }

  // In: a fresh random_plaintext(). Only Notion::cpa draws from `rng`.
  Encapsulated encapsulate(const Label& label, const Plaintext& m, Rng& rng) const {
    if (notion_ == Notion::cpa) return {this->encode(m), this->encrypt(label, m, rng)};
    return derive(label, m);
  }

  // Nothing if the attributes do not satisfy the policy. Notion::cca throws Rejected for any
  // capsule that encapsulate() could not have made, and for another authority's key.
  std::optional<Bytes> decapsulate(const PreparedSecret& key, const Ciphertext& capsule) const {
    const std::optional<Plaintext> m = this->decrypt(key, capsule);
    if (!m) return std::nullopt;
    if (notion_ == Notion::cpa) return this->encode(*m);
    Encapsulated again = derive(this->label_of(key, capsule), *m);
    if (revealed(difference(again.capsule, capsule) != 0)) throw Rejected();
    mark_public(again.capsule);
    return std::move(again.secret);
  }

 private:
  Encapsulated derive(const Label& label, const Plaintext& m) const {
    const Digest seed =
        hash_parts("abebench kem", {authority_, this->encode(m), this->encode_label(label)});
    Rng coins(seed);
    Bytes secret(sizeof(Digest));
    coins.fill(secret);
    return {std::move(secret), this->encrypt(label, m, coins)};
  }

  Notion notion_;
  Digest authority_;
};

}  // namespace abebench::kem
