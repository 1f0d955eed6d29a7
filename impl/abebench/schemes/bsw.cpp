#include "abebench/schemes/bsw.h"

namespace abebench::bsw {
namespace {

G1 H(const Groups& groups, std::string_view attribute) {
  return groups.hash_to_g1("abebench bsw", attribute);
}

}  // namespace

PreparedPublic::PreparedPublic(const Groups& groups, const PublicKey& key)
    : groups(groups), h(fix(key.h)), Q(fix(groups.q())), Y(fix(key.Y)) {}

PreparedSecret::PreparedSecret(const Groups& groups, SecretKey key, Use use)
    : groups(groups), key(std::move(key)) {
  if (use == Use::once) return;
  D = groups.lines(this->key.D);
  for (const auto& [j, part] : this->key.parts) D_prime.emplace(j, groups.lines(part.D_prime));
}

AccessStructure access_structure(std::string policy) { return {std::move(policy), kAndGates}; }

Authority setup(const Groups& groups, Rng& rng) {
  const Scalar alpha = groups.random(rng), beta = groups.random(rng);
  const G2 alphaQ = alpha * groups.q();
  Authority made{{beta * groups.p(), groups.pair(groups.p(), alphaQ)}, {beta, alphaQ}};
  Normaliser points;
  points.add(made.pub.h, made.master.alphaQ);
  points.run(groups);
  return made;
}

bool is_consistent(const Groups& groups, const Authority& authority) {
  const auto& [pub, master] = authority;
  return master.beta * groups.p() == pub.h && groups.pair(groups.p(), master.alphaQ) == pub.Y;
}

SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng) {
  const Groups& groups = pub.groups;
  const Scalar r = groups.random(rng), over_beta = groups.scalar(1) / master.beta;
  const G1 rP = r * over_beta * pub.h;
  SecretKey key{over_beta * (master.alphaQ + r * pub.Q), {}};
  Normaliser points;
  points.add(key.D);
  for (const std::string& j : held) {
    const Scalar r_j = groups.random(rng);
    auto& part = key.parts[j] = {rP + r_j * H(groups, j), r_j * pub.Q};
    points.add(part.D, part.D_prime);
  }
  points.run(groups);
  return key;
}

Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng) {
  const Scalar s = pub.groups.random(rng);
  const std::vector<Scalar> q = structure.share(s, rng);
  Ciphertext c{structure, m * pow(pub.Y, s), s * pub.h, {}};
  for (size_t y = 0; y < q.size(); ++y)
    c.leaves.push_back({q[y] * pub.Q, q[y] * H(pub.groups, structure.rows()[y].attribute)});
  Normaliser points;
  points.add(c.C);
  for (auto& [C, C_prime] : c.leaves) points.add(C, C_prime);
  points.run(pub.groups);
  return c;
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = c.structure.open(secret.groups.curve(), names_of(secret.key.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

// DecryptNode, flattened: each leaf's Lagrange coefficients are multiplied into its points of G1,
// and all pairings share one final exponentiation.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  const G1 C = -opening.delta * c.C;
  std::vector<Term> terms = {secret.D ? Term{C, &*secret.D} : Term{C, &secret.key.D}};
  for (const Opening::Part& part : opening.parts) {
    const auto& leaf = c.leaves.at(part.row);
    const std::string& j = c.structure.rows()[part.row].attribute;
    const auto& [D, D_prime] = value_for(secret.key.parts, j);
    const G1 C_prime = -times_omega(part, leaf.C_prime);
    terms.push_back({times_omega(part, D), &leaf.C});
    terms.push_back(secret.D ? Term{C_prime, &secret.D_prime.at(j)} : Term{C_prime, &D_prime});
  }
  return c.C_tilde * root_of_product(secret.groups, terms, opening.delta);
}

}  // namespace abebench::bsw
