#include "abebench/schemes/bsw.h"

namespace abebench::bsw {
namespace {

G1 H(const Groups& groups, std::string_view attribute) {
  return groups.hash_to_g1("abebench bsw", attribute);
}

constexpr auto kAndGates = AccessStructure::AndGates::polynomial;

AccessStructure stored_structure(std::string policy) {
  return AccessStructure::from_stored(std::move(policy), kAndGates);
}

}  // namespace

using pairing::Reader, pairing::Writer;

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

Bytes serialise(const Groups& groups, const PublicKey& key) {
  return (Writer() << key.h << key.Y).finish(groups, "bsw public key");
}

template <>
PublicKey deserialise(const Groups& groups, std::span<const std::byte> bytes) {
  Reader in(groups, "bsw public key", bytes);
  return in.finish(PublicKey{in.g1(), in.gt()});
}

Bytes serialise(const Groups& groups, const MasterKey& key) {
  return (Writer() << key.beta << key.alphaQ).finish(groups, "bsw master key");
}

template <>
MasterKey deserialise(const Groups& groups, std::span<const std::byte> bytes) {
  Reader in(groups, "bsw master key", bytes);
  return in.finish(MasterKey{in.scalar(), in.g2()});
}

Bytes serialise(const Groups& groups, const SecretKey& key) {
  Writer out;
  out << key.D << key.parts.size();
  for (const auto& [j, part] : key.parts) out << j << part.D << part.D_prime;
  return out.finish(groups, "bsw secret key");
}

template <>
SecretKey deserialise(const Groups& groups, std::span<const std::byte> bytes) {
  Reader in(groups, "bsw secret key", bytes);
  const auto part = [&] { return SecretKey::Part{in.g1(), in.g2()}; };
  return in.finish(SecretKey{in.g2(), read_by_attribute(in, part)});
}

Bytes serialise(const Groups& groups, const Ciphertext& c) {
  Writer out;
  out << c.structure.text() << c.C_tilde << c.C;
  for (const auto& [C, C_prime] : c.leaves) out << C << C_prime;
  return out.finish(groups, "bsw ciphertext");
}

template <>
Ciphertext deserialise(const Groups& groups, std::span<const std::byte> bytes) {
  Reader in(groups, "bsw ciphertext", bytes);
  Ciphertext c{read_policy(in, stored_structure), in.gt(), in.g1(), {}};
  while (c.leaves.size() < c.structure.rows().size()) c.leaves.push_back({in.g2(), in.g1()});
  return in.finish(std::move(c));
}

}  // namespace abebench::bsw
