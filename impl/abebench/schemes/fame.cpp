#include "abebench/schemes/fame.h"

namespace abebench::fame {

SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng) {
  const Oracle oracle(pub, kTag);
  const KeyCoins coins(pub, master, rng);
  std::vector<Hashes> hashes = oracle.of_set(held);
  hashes.push_back(oracle.of_columns(0, 1)[0]);
  const std::vector<Triple> K = coins.triples(hashes, rng);
  SecretKey key{coins.R(), K.back(), by_attribute(held, std::span(K).first(K.size() - 1))};
  add_master(pub.groups, master, std::array{&key.K_0});
  return key;
}

Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng) {
  const CiphertextCoins coins(pub, rng);
  return {structure, m * coins.mask(), coins.E(),
          coins.triples(Oracle(pub, kTag).of_rows(structure, 0))};
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = c.structure.open(secret.groups.curve(), names_of(secret.key.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  const Groups& groups = secret.groups;
  const Triple C = weighted_triple(groups, opening, [&](size_t i) { return c.rows.at(i); });
  Triple K = weighted_triple(groups, opening,
                             [&](size_t i) { return copy_for(secret.key.parts, c.structure, i); });
  for (size_t l = 0; l < K.size(); ++l) K[l] = K[l] + opening.delta * secret.key.K_0[l];
  return c.C / find_mask(groups, K, secret.R, C, c.E, opening.delta);
}

}  // namespace abebench::fame
