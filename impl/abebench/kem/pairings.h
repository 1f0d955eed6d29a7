// The schemes on pairings, as kem.h sees them.
#pragma once

#include "abebench/kem/kem.h"
#include "abebench/schemes/abe.h"

namespace abebench::kem {

// The groups with the hashes of a notion. RFC 9380, Section 3.1, asks for a tag of its own for each
// protocol and curve, so Notion::cca adds " cca " and the curve's name to every tag.
std::shared_ptr<const pairing::Groups> with_tags(const pairing::Groups& groups, Notion notion);

// S is one of those in schemes/abe.h. The groups must outlive the object.
template <class S>
class OnPairings {
  using Attributes = policy::Attributes;
  using AccessStructure = policy::AccessStructure;
  static constexpr bool kIsKeyPolicy = abe::KeyPolicy<S>;

 public:
  static constexpr const char* kName = S::kName;
  using Params = pairing::Groups;
  using PublicKey = decltype(S::Authority::pub);
  using MasterKey = decltype(S::Authority::master);
  using SecretKey = typename S::SecretKey;
  using PreparedSecret = typename S::PreparedSecret;
  using Ciphertext = typename S::Ciphertext;
  using Plaintext = pairing::Gt;
  using Label = std::conditional_t<kIsKeyPolicy, Attributes, AccessStructure>;
  using KeyLabel = std::conditional_t<kIsKeyPolicy, AccessStructure, Attributes>;
  struct Issuer {
    MasterKey master;
  };

  static std::pair<PublicKey, MasterKey> setup(const Params& groups, Notion notion, Rng& rng,
                                               const abe::Scope& scope = {}) {
    auto made = abe::setup<S>(*with_tags(groups, notion), scope, rng);
    return {std::move(made.pub), std::move(made.master)};
  }

  OnPairings(const Params& groups, const PublicKey& pub, Notion notion)
      : groups_(groups), tagged_(with_tags(groups, notion)), pub_(pub), prepared_(*tagged_, pub) {}

  size_t table_bytes() const { return prepared_.bytes(); }

  // Throws InvalidArgument for another authority's.
  Issuer admit(const MasterKey& master) const {
    require(S::is_consistent(groups_, {pub_, master}), kOtherAuthority);
    return {master};
  }

  SecretKey keygen(const Issuer& issuer, const KeyLabel& label, Rng& rng) const {
    return knowing(label,
                   [&](const auto& pub) { return S::keygen(pub, issuer.master, label, rng); });
  }

  PreparedSecret prepare(SecretKey key, cpabe::Use use = cpabe::Use::often) const {
    return {groups_, std::move(key), use};
  }

  Plaintext random_plaintext(Rng& rng) const {
    return pow(S::some_element(prepared_), groups_.random(rng));
  }

  Bytes encode(const Plaintext& m) const { return groups_.gt().encode(m); }

  Ciphertext encrypt(const Label& label, const Plaintext& m, Rng& rng) const {
    return knowing(label, [&](const auto& pub) { return S::encrypt(pub, label, m, rng); });
  }

  std::optional<Plaintext> decrypt(const PreparedSecret& key, const Ciphertext& c) const {
    return S::decrypt(key, c);
  }

 protected:
  static decltype(auto) label_of(const PreparedSecret&, const Ciphertext& c) {
    if constexpr (kIsKeyPolicy)
      return cpabe::names_of(c.parts);
    else
      return (c.structure);
  }

  static Bytes encode_label(const Label& label) {
    pairing::Writer out;
    if constexpr (kIsKeyPolicy) {
      for (const std::string& name : label) out.text(name);
    } else {
      out.text(label.text());
    }
    return out.bytes();
  }

 private:
  static const auto& names_in(const AccessStructure& structure) { return structure.policy().names; }
  static const auto& names_in(const Attributes& attributes) { return attributes; }

  // Calls use(public key). A key that lists its attributes gets those that it lacks, which are
  // hashes, for this call alone. It would otherwise grow with every name that it ever sees.
  auto knowing(const auto& label, auto use) const {
    if constexpr (requires { S::admit; }) {
      const auto& names = names_in(label);
      if (!std::ranges::all_of(names, [&](const auto& x) { return pub_.H.contains(x); })) {
        typename S::PreparedPublic wider = prepared_;
        S::admit(*tagged_, wider.key, {names.begin(), names.end()});
        return use(wider);
      }
    }
    return use(prepared_);
  }

  const Params& groups_;
  std::shared_ptr<const Params> tagged_;
  PublicKey pub_;
  typename S::PreparedPublic prepared_;
};

}  // namespace abebench::kem
