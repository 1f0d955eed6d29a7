// The seven schemes on pairings as types, for code that is written once for all of them.
#pragma once

#include "abebench/schemes/bsw.h"
#include "abebench/schemes/fabeo.h"
#include "abebench/schemes/fabeo_kp.h"
#include "abebench/schemes/fame.h"
#include "abebench/schemes/fame_kp.h"
#include "abebench/schemes/rw13.h"
#include "abebench/schemes/waters.h"

namespace abebench::abe {

// `mask` is a member of the public key: an element of GT other than 1, with a table once prepared.
#define ABEBENCH_ABE_MEMBERS(name, scheme, mask)                                                \
  static constexpr const char* kName = name;                                                    \
  using Authority = scheme::Authority;                                                          \
  using SecretKey = scheme::SecretKey;                                                          \
  using Ciphertext = scheme::Ciphertext;                                                        \
  using PreparedPublic = scheme::PreparedPublic;                                                \
  using PreparedSecret = scheme::PreparedSecret;                                                \
  static constexpr auto access_structure = scheme::access_structure;                            \
  static constexpr auto is_consistent = scheme::is_consistent;                                  \
  static constexpr auto setup = scheme::setup;                                                  \
  static constexpr auto keygen = scheme::keygen;                                                \
  static constexpr auto encrypt = scheme::encrypt;                                              \
  static auto decrypt(const PreparedSecret& key, const Ciphertext& c, const auto&... opening) { \
    return scheme::decrypt(key, c, opening...);                                                 \
  }                                                                                             \
  static const auto& some_element(const auto& pub) { return pub.mask; }

struct Waters {
  ABEBENCH_ABE_MEMBERS("waters", waters, Y)
  static constexpr auto admit = waters::admit;
};

struct Bsw {
  ABEBENCH_ABE_MEMBERS("bsw", bsw, Y)
};

struct Fame {
  ABEBENCH_ABE_MEMBERS("fame", fame, T[0])
};

struct FameKp {
  ABEBENCH_ABE_MEMBERS("fame-kp", fame_kp, T[0])
};

struct Fabeo {
  ABEBENCH_ABE_MEMBERS("fabeo", fabeo, T)
};

struct FabeoKp {
  ABEBENCH_ABE_MEMBERS("fabeo-kp", fabeo_kp, T)
};

struct Rw13 {
  ABEBENCH_ABE_MEMBERS("rw13", rw13, T)
};

#undef ABEBENCH_ABE_MEMBERS

template <class S>
concept KeyPolicy = requires(typename S::SecretKey key) { key.structure; };

// What only some schemes fix at setup.
struct Scope {
  policy::Attributes universe = {};  // Those whose hashes Waters's public key lists.
  size_t uses = 1;                   // How often a policy of FAME may use one attribute.
};

template <class S>
typename S::Authority setup(const pairing::Groups& groups, const Scope& scope, Rng& rng) {
  if constexpr (requires { S::setup(groups, rng); })
    return S::setup(groups, rng);
  else if constexpr (requires { S::setup(groups, scope.uses, rng); })
    return S::setup(groups, scope.uses, rng);
  else
    return S::setup(groups, scope.universe, rng);
}

}  // namespace abebench::abe
