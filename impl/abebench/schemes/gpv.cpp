// The numbers of sections, equations and algorithms are those of the trapdoor paper.
#include "abebench/schemes/gpv.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "abebench/sampling/uniform.h"

namespace abebench::gpv {

// Key Generation, Section IV-A, which is Algorithm 1.
KeyPair keygen(const Params& params, Rng& rng) {
  Trapdoor trapdoor = Trapdoor::generate(params, rng);
  PublicKey pub{trapdoor.A()};
  return {{std::move(trapdoor)}, std::move(pub)};
}

Poly target(const Params& params, const Salt& salt, View message) {
  return hash_to_ring(params.ring(), "abebench gpv", {salt, message});
}

Perturbation sign_offline(const Params& params, const SecretKey& key, Rng& rng) {
  return key.trapdoor.perturb(params, rng);
}

// Sign, Section IV-A: Algorithm 2 on the message's hash, to which we add a salt.
Signature sign_online(const Params& params, const SecretKey& key, View message,
                      Perturbation&& perturbation, Rng& rng) {
  Salt salt;
  rng.fill(salt);
  Poly h = target(params, salt, message);
  return {salt, key.trapdoor.preimage(params, std::move(h), std::move(perturbation), rng)};
}

Signature sign(const Params& params, const SecretKey& key, View message, Rng& rng) {
  return sign_online(params, key, message, sign_offline(params, key, rng), rng);
}

// The paper's sqrt(n m) sigma_s is the typical length, and would refuse every other signature. The
// allowance is Laurent and Massart's bound on a chi-square variable.
double norm_bound(const Params& params) {
  const double size = params.ring().n() * params.m(), log_odds = 64 * std::numbers::ln2;
  return params.sigma_s() * std::sqrt(size + 2 * std::sqrt(size * log_odds) + 2 * log_odds);
}

// Verify, Section IV-A. The length is that of the integers, and not of their residues: x + q e_1
// has the same image.
bool verify(const Params& params, const PublicKey& key, View message, const Signature& signature) {
  if (signature.x.size() != params.m()) return false;
  double squares = 0;
  for (const SmallPoly& x : signature.x)
    squares += params.ring().squared_norm(x, params.preimage_bound());
  return std::sqrt(squares) <= norm_bound(params) &&
         image(key.A, signature.x) == target(params, signature.salt, message);
}

}  // namespace abebench::gpv
