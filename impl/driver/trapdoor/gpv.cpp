#include "driver/trapdoor/gpv.h"

namespace abebench::driver {

Document random_document(Rng& rng) {
  Document message;
  rng.fill(message);
  return message;
}

std::vector<gpv::Signature> long_solutions(const gpv::Params& params, const gpv::SecretKey& key,
                                           gpv::View message, const gpv::Signature& signature,
                                           Rng& rng) {
  const Ring& ring = params.ring();
  std::vector<gpv::Signature> forged;

  // Add a solution of A x = 0. Every coefficient stays within its bound, so the norm must refuse
  // this one. A small dimension has a loose norm bound, and needs a multiple.
  const Trapdoor& trapdoor = key.trapdoor;
  const Preimage kernel =
      trapdoor.preimage(params, ring.constant(0), trapdoor.perturb(params, rng), rng);
  const int64_t multiple = ring.n() * params.m() < 4096 ? 16 : 1;
  Preimage& sum = forged.emplace_back(signature).x;
  for (size_t i = 0; i < sum.size(); ++i) {
    for (size_t j = 0; j < ring.n(); ++j) sum[i][j] += multiple * kernel[i][j];
  }
  if (ring.k() > 62) return forged;  // The other two do not fit a signature's words.

  forged.emplace_back(signature).x[0][0] += ring.q().word();
  // A's second element is 1, so anyone can give (0, h, 0, ...).
  Preimage& trivial =
      forged.emplace_back(signature.salt, Preimage(params.m(), SmallPoly(ring.n(), 0))).x;
  trivial[1] = ring.centred(gpv::target(params, signature.salt, message));
  return forged;
}

void gpv_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const gpv::Params params = read_trapdoor_params(job);
  const gpv::SecretKey key = gpv::keygen(params, rng).secret;
  emit(first_line(job, params).add(key).json);
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const Document message = random_document(rng);
    const gpv::Signature signature = gpv::sign(params, key, message, rng);
    const Poly h = gpv::target(params, signature.salt, message);
    VectorLine line{{{"message", to_hex(message)}, {"h", to_json(h)}}, &params.ring()};
    emit(line.add(signature).json);
  }
}

Scheme gpv_tasks() { return {measure_gpv<Gpv>, gpv_vectors}; }

}  // namespace abebench::driver
