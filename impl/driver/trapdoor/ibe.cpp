#include "driver/trapdoor/ibe.h"

namespace abebench::driver {

void ibe_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const ibe::Params params = read_trapdoor_params(job);
  ibe::Authority authority = ibe::setup(params, rng);
  const ibe::PublicKey pub = authority.public_key();
  const std::string id = identity(0);
  Json keys = trapdoor_vectors(job, params, authority.trapdoor);
  keys["id"] = id;
  keys["beta"] = to_json(ibe::target(params, id));
  keys["omega"] = to_json(ibe::keygen(params, authority, id, rng).omega);
  emit(std::exchange(keys, {}));
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const Message mu = sample_below(params.ring().n(), 2, rng);
    const auto [C0, c1] = ibe::encrypt(params, pub, id, mu, rng);
    emit({{"mu", to_json(mu)}, {"C0", to_json(C0)}, {"c1", to_json(c1)}});
  }
}

}  // namespace abebench::driver
