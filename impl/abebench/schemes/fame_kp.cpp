#include "abebench/schemes/fame_kp.h"

namespace abebench::fame_kp {

// Makes a triple for each row. The master key stands in place of the first column's hashes. The
// original also draws a sigma for each further column, which a row's own sigma absorbs.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master,
                 const AccessStructure& structure, Rng& rng) {
  const KeyCoins coins(pub, master, rng);
  SecretKey key{structure, coins.R(), coins.triples(Oracle(pub, kTag).of_rows(structure, 1), rng)};
  std::vector<Triple*> in_first_column;
  for (size_t i = 0; i < key.rows.size(); ++i) {
    if (structure.rows()[i].runs[0].column == 0) in_first_column.push_back(&key.rows[i]);
  }
  add_master(pub.groups, master, in_first_column);
  return key;
}

Ciphertext encrypt(const PreparedPublic& pub, const Attributes& attributes, const Gt& m, Rng& rng) {
  const CiphertextCoins coins(pub, rng);
  return {m * coins.mask(), coins.E(),
          by_attribute(attributes, coins.triples(Oracle(pub, kTag).of_set(attributes)))};
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = secret.key.structure.open(secret.groups.curve(), names_of(c.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  const Groups& groups = secret.groups;
  const SecretKey& key = secret.key;
  const Triple K = weighted_triple(groups, opening, [&](size_t i) { return key.rows.at(i); });
  const Triple C = weighted_triple(groups, opening,
                                   [&](size_t i) { return copy_for(c.parts, key.structure, i); });
  return c.C / find_mask(groups, K, secret.R, C, c.E, opening.delta);
}

}  // namespace abebench::fame_kp
