#include "driver/trapdoor/lattice_cpabe.h"

#include <numeric>

namespace abebench::driver {
namespace {

// One side of each attribute, or null where it is missing.
Json side_to_json(const std::vector<cpabe::Sides>& all, bool held) {
  Json list = Json::array();
  for (const cpabe::Sides& sides : all)
    list.push_back(sides[held].empty() ? Json() : to_json(sides[held]));
  return list;
}

}  // namespace

cpabe::Params read_cpabe_params(Job& job) {
  return {read_trapdoor_params(job),
          static_cast<size_t>(job.integer("attributes", 6, 1, cpabe::Params::kMaxAttributes))};
}

Request::Request(const cpabe::Params& params, size_t wildcards, Rng& rng)
    : W(params.attributes(), cpabe::Demand::wildcard),
      named(params.attributes()),
      mu(sample_below(params.ring().n(), 2, rng)) {
  const SmallPoly held = sample_below(params.attributes(), 2, rng);
  const SmallPoly ranks = sample_below(params.attributes(), uint64_t{1} << 32, rng);
  Y.assign(held.begin(), held.end());
  std::iota(named.begin(), named.end(), 0);
  std::ranges::stable_sort(named, {}, [&](size_t i) { return ranks[i]; });
  named.resize(named.size() - wildcards);
  for (const size_t i : named) W[i] = Y[i] ? cpabe::Demand::positive : cpabe::Demand::negative;
}

cpabe::Attributes Request::failing_at(size_t i) const {
  cpabe::Attributes other = Y;
  other[i].flip();
  return other;
}

// The trials' policies take turns at having no wildcards, and a third of the attributes.
void lattice_cpabe_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const cpabe::Params params = read_cpabe_params(job);
  const auto [master, pub] = cpabe::setup(params, rng);
  const Request user(params, 0, rng);
  {
    const cpabe::SecretKey key = cpabe::keygen(params, master, pub, user.Y, rng);
    Json keys = trapdoor_vectors(job, params, master.trapdoor);
    keys["B_minus"] = side_to_json(pub.B, false);
    keys["B_plus"] = side_to_json(pub.B, true);
    keys["beta"] = to_json(pub.beta);
    keys["Y"] = std::vector<int>(key.Y.begin(), key.Y.end());
    keys["omega_A"] = to_json(key.omega_A);
    for (const Row& omega : key.omega) keys["omega"].push_back(to_json(omega));
    emit(keys);
  }
  for (int64_t trial = 0; trial < job.count; ++trial) {
    Request r(params, trial % 2 == 0 ? params.attributes() / 3 : 0, rng);
    for (const size_t i : r.named) r.W[i] = user.W[i];
    const cpabe::Ciphertext c = cpabe::encrypt(params, pub, r.W, r.mu, rng);
    Json line = {{"mu", to_json(r.mu)}, {"W", c.W}, {"C_A", to_json(c.C_A)}, {"c1", to_json(c.c1)}};
    line["C_minus"] = side_to_json(c.C, false);
    line["C_plus"] = side_to_json(c.C, true);
    emit(line);
  }
}

}  // namespace abebench::driver
