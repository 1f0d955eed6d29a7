#include "driver/trapdoor/ibe.h"

namespace abebench::driver {

void ibe_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const ibe::Params params = read_trapdoor_params(job);
  ibe::Authority authority = ibe::setup(params, rng);
  const ibe::PublicKey pub = authority.public_key();
  const std::string id = identity(0);
  {
    VectorLine keys = first_line(job, params);
    keys.json.update({{"id", id}, {"beta", to_json(ibe::target(params, id))}});
    emit(keys.add(authority, ibe::keygen(params, authority, id, rng)).json);
  }
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const Message mu = sample_below(params.ring().n(), 2, rng);
    VectorLine line{{{"mu", to_json(mu)}}};
    emit(line.add(ibe::encrypt(params, pub, id, mu, rng)).json);
  }
}

Scheme ibe_tasks() { return {measure_ibe<Ibe>, ibe_vectors}; }

}  // namespace abebench::driver
