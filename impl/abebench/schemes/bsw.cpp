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

// Setup. Section IV-B of the GPU CP-ABE paper recalls the four algorithms.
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

// KeyGen: D = (alpha + r) Q / beta, and D_j = r P + r_j H(j), D'_j = r_j Q for each attribute j.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng) {
  const Groups& groups = pub.groups;
  const Scalar r = groups.random(rng), over_beta = groups.scalar(1) / master.beta;
  const G1 rP = r * over_beta * pub.h;
  const std::vector<Scalar> r_j = random_scalars(groups, held.size(), rng);
  std::vector<G1> hashes;
  for (const std::string& j : held) hashes.push_back(H(groups, j));
  const std::vector<G1> hidden = groups.g1().combine({{r_j, hashes}});
  const std::vector<G2> D_prime = groups.g2().combine({{r_j, pub.Q}});
  SecretKey key{affine(over_beta * (master.alphaQ + r * pub.Q)), {}};
  Normaliser points;
  for (size_t i = 0; const std::string& j : held) {
    points.add((key.parts[j] = {rP + hidden[i], D_prime[i]}).D);
    ++i;
  }
  points.run(groups);
  return key;
}

// Encrypt: C = s h, and C_y = q_y Q, C'_y = q_y H(y's attribute) for the share q_y of each leaf y.
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng) {
  const Scalar s = pub.groups.random(rng);
  const std::vector<Scalar> q = structure.share(s, rng);
  std::vector<G1> hashes, of_leaves;
  for (const std::string& name : structure.policy().names) hashes.push_back(H(pub.groups, name));
  for (const auto& use : structure.uses()) of_leaves.push_back(hashes[use.name]);
  const std::vector<G2> C = pub.groups.g2().combine({{q, pub.Q}});
  const std::vector<G1> C_prime = pub.groups.g1().combine({{q, of_leaves}});
  Ciphertext c{structure, m * pow(pub.Y, s), affine(s * pub.h), {}};
  for (size_t y = 0; y < q.size(); ++y) c.leaves.push_back({C[y], C_prime[y]});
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
  const auto name = [&](size_t row) { return c.structure.rows().at(row).attribute; };
  const auto weighted = times_omegas<2>(secret.groups, opening, [&](size_t row) {
    return std::array{value_for(secret.key.parts, name(row)).D, -c.leaves.at(row).C_prime};
  });
  for (size_t i = 0; const auto& [D, C_prime] : weighted) {
    const size_t row = opening.parts[i++].row;
    terms.push_back({D, &c.leaves[row].C});
    terms.push_back(secret.D ? Term{C_prime, &secret.D_prime.at(name(row))}
                             : Term{C_prime, &secret.key.parts.at(name(row)).D_prime});
  }
  return c.C_tilde * root_of_product(secret.groups, terms, opening.delta);
}

}  // namespace abebench::bsw
