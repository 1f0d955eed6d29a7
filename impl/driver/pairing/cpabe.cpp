#include "driver/pairing/cpabe.h"

#include "abebench/sampling/uniform.h"

namespace abebench::driver {
namespace {

std::string policy_text(Job& job) {
  if (job.params().contains("policy")) return job.params()["policy"];
  std::string text = "a1";
  for (int64_t i = 2, count = job.integer("attributes", 1, policy::kMaxLeaves); i <= count; ++i)
    text += " and a" + std::to_string(i);
  return text;
}

}  // namespace

CpabeChoices::CpabeChoices(Job& job)
    : text(policy_text(job)),
      policy(policy::parse(text)),
      universe(policy.names.begin(), policy.names.end()) {
  job.resolve("attributes", universe.size());
  held = job.params().contains("key")
             ? policy::parse_attribute_list(job.params()["key"].get<std::string>())
             : universe;
  universe.insert(held.begin(), held.end());
}

bool CpabeChoices::accepts(const policy::Attributes& attributes) const {
  std::vector<bool> values;
  for (const std::string& name : policy.names) values.push_back(attributes.contains(name));
  return policy.accepts(values);
}

std::pair<policy::Attributes, std::string> CpabeChoices::almost_satisfying(Rng& rng) const {
  std::vector<std::string> order = policy.names;
  const SmallPoly draws = sample_below(order.size(), uint64_t{1} << 30, rng);
  for (size_t i = 0; i < order.size(); ++i) std::swap(order[i], order[draws[i] % (i + 1)]);
  // Each name can only help, so the first prefix that is accepted is found by bisection.
  const auto last = std::ranges::partition_point(order, [&](const std::string& name) {
    return !accepts({&std::as_const(order[0]), &name + 1});
  });
  return {{order.begin(), last}, *last};
}

Json matrix_to_json(const policy::AccessStructure& structure, pairing::Curve curve) {
  Json matrix = Json::array(), rho = Json::array();
  for (const auto& [attribute, runs] : structure.rows()) {
    std::vector<Json> entries(structure.columns(), 0);
    for (const auto [column, length, base] : runs) {
      pairing::Scalar entry(curve, 1);
      for (size_t j = 0; j < length; ++j)
        entries[column + j] = to_json(entry = entry * pairing::Scalar(curve, base));
    }
    matrix.push_back(entries);
    rho.push_back(attribute);
  }
  return {{"M", matrix}, {"rho", rho}};
}

}  // namespace abebench::driver
