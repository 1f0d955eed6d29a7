#include "abebench/schemes/rw13.h"

namespace abebench::rw13 {
namespace {

// t_i (h(x_i) U + F) for each i.
std::vector<G1> bound_to(const PreparedPublic& pub, const auto& names,
                         const std::vector<Scalar>& t) {
  std::vector<Scalar> products;
  for (const std::string& x : names) {
    const Scalar h = pub.groups.hash_to_scalar(kTag, hash_input(HashKind::attribute, x));
    products.push_back(t[products.size()] * h);
  }
  return pub.groups.g1().combine({{products, pub.U}, {t, pub.F}});
}

}  // namespace

PreparedPublic::PreparedPublic(const Groups& groups, const PublicKey& key)
    : groups(groups),
      U(fix(key.U)),
      F(fix(key.F)),
      V(fix(key.V)),
      W(fix(key.W)),
      Q(fix(groups.q())),
      T(fix(key.T)) {}

PreparedSecret::PreparedSecret(const Groups& groups, SecretKey key, Use use)
    : PreparedKey(groups, std::move(key), use) {
  for (const auto& [x, part] : this->key.parts) R_x.try_emplace(x, groups, part.R, use);
}

AccessStructure access_structure(std::string policy) { return {std::move(policy), kAndGates}; }

Authority setup(const Groups& groups, Rng& rng) {
  const std::vector<Scalar> logarithms = random_scalars(groups, 5, rng);
  const std::vector<G1> points = groups.g1().combine({{logarithms, std::vector(5, groups.p())}});
  const Gt T = pow(groups.pair(groups.p(), groups.q()), logarithms[4]);
  return {{points[0], points[1], points[2], points[3], T}, {points[4]}};
}

bool is_consistent(const Groups& groups, const Authority& authority) {
  return groups.pair(authority.master.D, groups.q()) == authority.pub.T;
}

// R = r Q, K_0 = D + r W, and K_x = r_x (h(x) U + F) - r V, R_x = r_x Q for each attribute x.
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng) {
  const Groups& groups = pub.groups;
  const Scalar r = groups.random(rng);
  const std::vector<Scalar> r_x = random_scalars(groups, held.size(), rng);
  const std::vector<G1> bound = bound_to(pub, held, r_x);
  const std::vector<G2> R_x = groups.g2().combine({{r_x, pub.Q}});
  const G1 rV = r * pub.V;
  SecretKey key{r * pub.Q, master.D + r * pub.W, {}};
  Normaliser points;
  points.add(key.R, key.K_0);
  for (size_t i = 0; const std::string& x : held) {
    points.add((key.parts[x] = {bound[i] - rV, R_x[i]}).K);
    ++i;
  }
  points.run(groups);
  return key;
}

// E = s Q, and C_i = lambda_i W + t_i V, C'_i = -t_i (h(x_i) U + F), E_i = t_i Q for each row i.
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng) {
  const Groups& groups = pub.groups;
  const Scalar s = groups.random(rng);
  const std::vector<Scalar> lambda = structure.share(s, rng);
  const std::vector<Scalar> t = random_scalars(groups, lambda.size(), rng);
  std::vector<std::string> names;
  for (const AccessStructure::Row& row : structure.rows()) names.push_back(row.attribute);
  const std::vector<G1> C = groups.g1().combine({{lambda, pub.W}, {t, pub.V}});
  const std::vector<G1> bound = bound_to(pub, names, t);
  const std::vector<G2> E = groups.g2().combine({{t, pub.Q}});
  Ciphertext c{structure, m * pow(pub.T, s), affine(s * pub.Q), {}};
  for (size_t i = 0; i < t.size(); ++i) c.rows.push_back({C[i], -bound[i], E[i]});
  return c;
}

std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c) {
  const auto opening = c.structure.open(secret.groups.curve(), names_of(secret.key.parts));
  return opening ? std::optional(decrypt(secret, c, *opening)) : std::nullopt;
}

// Multiplies C by a product of pairings that is the inverse of its mask.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening) {
  const Groups& groups = secret.groups;
  const G1 sum = weighted_sum(groups, opening.parts, [&](size_t i) { return c.rows.at(i).C; });
  std::vector<Term> terms = {{-opening.delta * secret.key.K_0, &c.E}, secret.R[0].with(sum)};
  const auto name = [&](size_t row) { return c.structure.rows().at(row).attribute; };
  const auto weighted = times_omegas<2>(groups, opening, [&](size_t row) {
    return std::array{c.rows[row].C_prime, value_for(secret.key.parts, name(row)).K};
  });
  for (size_t i = 0; const auto& [C_prime, K] : weighted) {
    const size_t row = opening.parts[i++].row;
    terms.push_back(secret.R_x.at(name(row)).with(C_prime));
    terms.push_back({K, &c.rows[row].E});
  }
  return c.C * root_of_product(groups, terms, opening.delta);
}

}  // namespace abebench::rw13
