#include "driver/pairing/abe_system.h"

#include "abebench/sampling/uniform.h"

namespace abebench::driver {
namespace {

std::string policy_text(Job& job) {
  if (job.has("policy")) return job.text("policy");
  std::string text = "a1";
  for (int64_t i = 2, count = job.integer("attributes", 1, policy::kMaxLeaves); i <= count; ++i)
    text += " and a" + std::to_string(i);
  return text;
}

}  // namespace

CpabeChoices::CpabeChoices(Job& job) : text(policy_text(job)), policy(policy::parse(text)) {
  universe.insert(policy.names.begin(), policy.names.end());
  job.resolve("attributes", universe.size());
  held = job.has("key") ? policy::parse_attribute_list(job.text("key")) : universe;
  universe.insert(held.begin(), held.end());
  if (job.has("uses")) uses = job.integer("uses", 1, policy::kMaxLeaves);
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

Json counts_to_json(const pairing::Tally& tally) {
  return {{"hash_to_g1", tally.hashes},        {"g1_mul", tally.g1.multiples},
          {"g2_mul", tally.g2.multiples},      {"gt_exp", tally.gt.multiples},
          {"miller_loop", tally.miller_loops}, {"final_exp", tally.final_exponentiations}};
}

Json elements_to_json(const pairing::Tally& tally) {
  return {{"g1", tally.g1.encoded}, {"g2", tally.g2.encoded}, {"gt", tally.gt.encoded}};
}

}  // namespace abebench::driver
