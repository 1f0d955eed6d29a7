#include "abebench/schemes/waters.h"

namespace abebench::waters {

PreparedPublic::PreparedPublic(const Groups& groups, PublicKey key)
    : groups(groups),
      key(std::move(key)),
      aP(fix(this->key.aP)),
      Q(fix(groups.q())),
      Y(fix(this->key.Y)) {}

PreparedSecret::PreparedSecret(const Groups& groups, SecretKey key, Use use)
    : groups(groups),
      key(std::move(key)),
      L(use == Use::often ? groups.lines(this->key.L) : Lines{}) {}

AccessStructure access_structure(std::string policy) { return {std::move(policy), kAndGates}; }

// Setup, Section 6 of the NEON paper.
Authority setup(const Groups& groups, const Attributes& universe, Rng& rng) {
  const Scalar a = groups.random(rng), alpha = groups.random(rng);
  const G1 alphaP = alpha * groups.p();
  Authority made{{a * groups.p(), groups.pair(alphaP, groups.q()), {}}, {alphaP}};
  Normaliser points;
  points.add(made.pub.aP, made.master.alphaP);
  points.run(groups);
  admit(groups, made.pub, universe);
  return made;
}

void admit(const Groups& groups, PublicKey& pub, const Attributes& names) {
  Normaliser points;
  for (const std::string& x : names)
    if (!pub.H.contains(x))
      points.add(pub.H.emplace(x, groups.hash_to_g1("abebench waters", x)).first->second);
  points.run(groups);
}

bool is_consistent(const Groups& groups, const Authority& authority) {
  return groups.pair(authority.master.alphaP, groups.q()) == authority.pub.Y;
}

// Key Generation, Section 6.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng) {
  const Scalar t = pub.groups.random(rng);
  std::vector<G1> H;
  for (const std::string& x : held) H.push_back(value_for(pub.key.H, x));
  SecretKey key{master.alphaP + t * pub.aP, t * pub.Q,
                by_name(held, pub.groups.g1().combine({{t, H}}))};
  Normaliser points;
  points.add(key.K, key.L);
  points.run(pub.groups);
  return key;
}

// Encrypt, Section 6.
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng) {
  const Scalar s = pub.groups.random(rng);
  const std::vector<Scalar> lambda = structure.share(s, rng);
  const std::vector<Scalar> r = random_scalars(pub.groups, lambda.size(), rng);
  std::vector<G1> minus_H;
  for (const auto& row : structure.rows()) minus_H.push_back(-value_for(pub.key.H, row.attribute));
  const std::vector<G1> C = pub.groups.g1().combine({{lambda, pub.aP}, {r, minus_H}});
  const std::vector<G2> D = pub.groups.g2().combine({{r, pub.Q}});
  Ciphertext c{structure, m * pow(pub.Y, s), affine(s * pub.Q), {}};
  for (size_t i = 0; i < C.size(); ++i) c.rows.push_back({C[i], D[i]});
  return c;
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = c.structure.open(secret.groups.curve(), names_of(secret.key.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

// Eq. 3. Its division by e(K, C') joins the product as the pairing of -delta K.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  std::vector<Term> terms = {{-opening.delta * secret.key.K, &c.C_prime}};
  G1 sum = secret.groups.g1().identity();
  const auto weighted = times_omegas<2>(secret.groups, opening, [&](size_t row) {
    return std::array{c.rows.at(row).C,
                      value_for(secret.key.parts, c.structure.rows()[row].attribute)};
  });
  for (size_t i = 0; const auto& [C, K_x] : weighted) {
    sum = sum + C;
    terms.push_back({K_x, &c.rows[opening.parts[i++].row].D});
  }
  terms.push_back(secret.L.table ? Term{sum, &secret.L} : Term{sum, &secret.key.L});
  return c.C * root_of_product(secret.groups, terms, opening.delta);
}

}  // namespace abebench::waters
