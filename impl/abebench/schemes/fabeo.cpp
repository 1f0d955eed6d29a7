#include "abebench/schemes/fabeo.h"

namespace abebench::fabeo {

PreparedPublic::PreparedPublic(const Groups& groups, const PublicKey& key)
    : fabeo_base::PreparedPublic(groups, key),
      B(fix(groups.hash_to_curve(kTag, std::array{hash_input(HashKind::reserved)})[0])) {}

// R = r Q, K_0 = alpha P + r B, and K_x = r H(x) for each attribute x.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng) {
  const Groups& groups = pub.groups;
  const Scalar r = groups.random(rng);
  const std::vector<G1> H = hashes(groups, kTag, {held.begin(), held.end()});
  return {affine(r * pub.Q), affine(master.alpha * pub.P + r * pub.B),
          by_name(held, groups.g1().combine({{r, H}}))};
}

// E_j = s_j Q, and C_i = lambda_i B + s_j H(x_i) for the row i that is the j-th use of x_i.
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng) {
  const Groups& groups = pub.groups;
  const std::vector<Scalar> s = random_scalars(groups, 1 + structure.most_uses(), rng);
  const std::vector<G2> E = groups.g2().combine({{s, pub.Q}});
  return {structure,
          m * pow(pub.T, s[0]),
          E[0],
          {E.begin() + 1, E.end()},
          hidden_shares(groups, kTag, structure, structure.share(s[0], rng), pub.B,
                        std::span(s).subspan(1))};
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = c.structure.open(secret.groups.curve(), names_of(secret.key.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  const Groups& groups = secret.groups;
  const auto C = [&](size_t i) { return c.rows.at(i); };
  const auto K = [&](size_t i) {
    return value_for(secret.key.parts, c.structure.rows()[i].attribute);
  };
  std::vector<Term> terms = {{opening.delta * secret.key.K_0, &c.E_0},
                             secret.R[0].with(-weighted_sum(groups, opening.parts, C))};
  for (const auto& [j, parts] : by_use(c.structure, opening))
    terms.push_back({weighted_sum(groups, parts, K), &c.E.at(j)});
  return c.C / root_of_product(groups, terms, opening.delta);
}

}  // namespace abebench::fabeo
