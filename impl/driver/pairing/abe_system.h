// An ABE scheme on pairings as a job sets it up, and the counts of what it does. S is a subject,
// such as the one in waters.h.
#pragma once

#include "abebench/pairing/tally.h"
#include "abebench/schemes/abe.h"
#include "driver/checks/checks.h"

namespace abebench::driver {

// From `policy` and `key`, or else an AND of `attributes` names.
struct CpabeChoices : abe::Scope {
  explicit CpabeChoices(Job& job);

  bool accepts(const policy::Attributes& attributes) const;
  // A random set that fails the policy, perhaps empty, and a name with which it would not.
  std::pair<policy::Attributes, std::string> almost_satisfying(Rng& rng) const;

  std::string text;
  policy::Policy policy;
  policy::Attributes held;
};

Json counts_to_json(const pairing::Tally& tally);
Json elements_to_json(const pairing::Tally& tally);

// One authority of a scheme. It hides whether the policy goes in the key or in the ciphertext.
template <class S>
struct AbeSystem {
  using SecretKey = typename S::SecretKey;
  using Ciphertext = typename S::Ciphertext;
  static constexpr bool kIsKeyPolicy = abe::KeyPolicy<S>;

  // Each takes the attributes or the policy, as the scheme has it.
  SecretKey keygen(const policy::Attributes& attributes, Rng& rng) const {
    if constexpr (kIsKeyPolicy)
      return S::keygen(pub, authority.master, structure, rng);
    else
      return S::keygen(pub, authority.master, attributes, rng);
  }
  Ciphertext encrypt(const policy::Attributes& attributes, const pairing::Gt& m, Rng& rng) const {
    if constexpr (kIsKeyPolicy)
      return S::encrypt(pub, attributes, m, rng);
    else
      return S::encrypt(pub, structure, m, rng);
  }

  // From bytes, which are validated, and with nothing precomputed.
  std::optional<pairing::Gt> decrypt_cold(const Bytes& key, const Bytes& c) const {
    const pairing::Groups& groups = pub.groups;
    return S::decrypt({groups, S::template deserialise<SecretKey>(groups, key), cpabe::Use::once},
                      S::template deserialise<Ciphertext>(groups, c));
  }

  const policy::AccessStructure& structure;
  const typename S::Authority& authority;
  typename S::PreparedPublic pub;
};

// Returns run(), and reports what it asked of the groups.
auto count(Report& report, pairing::CountingGroups& groups, const char* op, auto run) {
  groups.take();
  auto result = run();
  report["counts"][op] = counts_to_json(groups.take());
  return result;
}

// Runs each operation once on groups that count.
template <class S>
void report_counts(Report& report, const pairing::Groups& real, const CpabeChoices& choices,
                   const policy::AccessStructure& structure, Rng rng) {
  pairing::CountingGroups groups(real);
  const auto counted = [&](const char* op, auto run) { return count(report, groups, op, run); };
  const auto stored = [&](const char* name, const auto& object) {
    groups.take();
    const Bytes bytes = serialise(groups, object);
    report["elements"][name] = elements_to_json(groups.take());
    return bytes;
  };
  const auto authority = counted("setup", [&] { return abe::setup<S>(groups, choices, rng); });
  const AbeSystem<S> system{structure, authority, {groups, authority.pub}};
  const pairing::Gt m = groups.pair(groups.p(), groups.q());
  const auto key = counted("keygen", [&] { return system.keygen(choices.held, rng); });
  const auto c = counted("encrypt", [&] { return system.encrypt(choices.held, m, rng); });
  stored("public_key", authority.pub);
  stored("master_key", authority.master);
  const Bytes key_bytes = stored("secret_key", key), c_bytes = stored("ciphertext", c);
  const bool opens =
      counted("decrypt", [&] { return S::decrypt({groups, key}, c); }) == m &&
      counted("decrypt_cold", [&] { return system.decrypt_cold(key_bytes, c_bytes); }) == m;
  report.check("round_trip", opens, "a satisfying key must decrypt");
}

}  // namespace abebench::driver
