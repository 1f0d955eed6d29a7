#include "abebench/schemes/fabeo_kp.h"

namespace abebench::fabeo_kp {

// R_j = r_j Q, and K_i = lambda_i P + r_j H(x_i) for the row i that is the j-th use of x_i.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master,
                 const AccessStructure& structure, Rng& rng) {
  const Groups& groups = pub.groups;
  const std::vector<Scalar> r = random_scalars(groups, structure.most_uses(), rng);
  return {structure, groups.g2().combine({{r, pub.Q}}),
          hidden_shares(groups, kTag, structure, structure.share(master.alpha, rng), pub.P, r)};
}

// E = s Q, and C_x = s H(x) for each attribute x.
Ciphertext encrypt(const PreparedPublic& pub, const Attributes& attributes, const Gt& m, Rng& rng) {
  const Groups& groups = pub.groups;
  const Scalar s = groups.random(rng);
  const std::vector<G1> H = hashes(groups, kTag, {attributes.begin(), attributes.end()});
  return {m * pow(pub.T, s), affine(s * pub.Q), by_name(attributes, groups.g1().combine({{s, H}}))};
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = secret.key.structure.open(secret.groups.curve(), names_of(c.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  const auto& [groups, key, R] = secret;
  const auto K = [&](size_t i) { return secret.key.rows.at(i); };
  const auto C = [&](size_t i) {
    return value_for(c.parts, secret.key.structure.rows()[i].attribute);
  };
  std::vector<Term> terms = {{weighted_sum(groups, opening.parts, K), &c.E}};
  for (const auto& [j, parts] : by_use(key.structure, opening))
    terms.push_back(R.at(j).with(-weighted_sum(groups, parts, C)));
  return c.C / root_of_product(groups, terms, opening.delta);
}

}  // namespace abebench::fabeo_kp
