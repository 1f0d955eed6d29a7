#include "abebench/schemes/fabeo_base.h"

namespace abebench::fabeo_base {

PreparedPublic::PreparedPublic(const Groups& groups, const PublicKey& key)
    : groups(groups), P(fix(groups.p())), Q(fix(groups.q())), T(fix(key.T)) {}

AccessStructure access_structure(std::string policy) { return {std::move(policy), kAndGates}; }

Authority setup(const Groups& groups, Rng& rng) {
  const Scalar alpha = groups.random(rng);
  return {{pow(groups.pair(groups.p(), groups.q()), alpha)}, {alpha}};
}

bool is_consistent(const Groups& groups, const Authority& authority) {
  return groups.pair(authority.master.alpha * groups.p(), groups.q()) == authority.pub.T;
}

std::vector<G1> hashes(const Groups& groups, std::string_view tag,
                       const std::vector<std::string>& names) {
  std::vector<std::string> inputs;
  for (const std::string& x : names) inputs.push_back(hash_input(HashKind::attribute, x));
  return groups.hash_to_curve(tag, inputs);
}

std::vector<G1> hidden_shares(const Groups& groups, std::string_view tag,
                              const AccessStructure& structure, std::vector<Scalar> lambda,
                              const FixedG1& base, std::span<const Scalar> t) {
  const std::vector<G1> H = hashes(groups, tag, structure.policy().names);
  std::vector<G1> points;
  std::vector<Scalar> factors;
  for (const auto [name, use] : structure.uses()) {
    points.push_back(H[name]);
    factors.push_back(t[use]);
  }
  return groups.g1().combine({{std::move(lambda), base}, {factors, points}});
}

std::map<size_t, std::vector<Opening::Part>> by_use(const AccessStructure& structure,
                                                    const Opening& opening) {
  std::map<size_t, std::vector<Opening::Part>> parts;
  for (const Opening::Part& part : opening.parts)
    parts[structure.uses().at(part.row).earlier].push_back(part);
  return parts;
}

}  // namespace abebench::fabeo_base
