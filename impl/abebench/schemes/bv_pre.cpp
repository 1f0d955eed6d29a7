// The numbers of sections, equations and algorithms are those of the re-encryption paper.
#include "abebench/schemes/bv_pre.h"

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"

namespace abebench::bv_pre {

// KeyGen, Section 5.1.
KeyPair keygen(const Params& params, Rng& rng) {
  Poly a = sample_uniform(params.ring(), rng);
  Poly s = params.noise(rng);
  Poly b = a * s + params.scaled_noise(rng);
  return {{std::move(s)}, {std::move(a), std::move(b)}};
}

// Enc, Section 5.1.
Ciphertext encrypt(const Params& params, const PublicKey& key, const Message& m, Rng& rng) {
  const Poly v = params.noise(rng);
  return {key.b * v + params.scaled_noise_plus(m, rng), key.a * v + params.scaled_noise(rng)};
}

Poly phase(const SecretKey& key, const Ciphertext& c) { return c.c0 - key.s * c.c1; }

// Dec, Section 5.1. Centre first: q is not a multiple of p, so a negative value would come out
// wrong.
Message decrypt(const Params& params, const SecretKey& key, const Ciphertext& c) {
  return params.ring().centred_mod(phase(key, c), params.p());
}

// Preprocess, Section 5.2: one Ring-LWE sample under the delegatee's key for each digit.
DelegationSecret preprocess(const Params& params, const SecretKey& delegatee, Rng& rng) {
  std::vector<Poly> beta, theta;
  for (size_t i = 0; i < params.digits(); ++i) {
    beta.push_back(sample_uniform(params.ring(), rng));
    theta.push_back(beta[i] * delegatee.s + params.scaled_noise(rng));
  }
  return {std::move(beta), std::move(theta)};
}

// ReKeyGen, Section 5.2.
ReKey rekeygen(const Params& params, const SecretKey& delegator, DelegationSecret&& secret) {
  require(secret.theta.size() == params.digits(),
          "the delegation secret was used before, or made for other parameters");
  ReKey key{std::move(secret.beta), std::move(secret.theta)};
  for (size_t i = 0; i < params.digits(); ++i) key.gamma[i] -= delegator.s * params.gadget()[i];
  return key;
}

// ReEnc, Section 5.2: switch the key under c1, one base-2^r digit at a time.
Decomposed decompose(const Params& params, const Ciphertext& c) {
  return {params.ring().decompose(c.c1, params.window()), c.c0};
}

Ciphertext switch_key(const ReKey& key, const Decomposed& c) {
  return {dot(c.digits, key.gamma) + c.c0, dot(c.digits, key.beta)};
}

Ciphertext reencrypt(const Params& params, const ReKey& key, const Ciphertext& c) {
  return switch_key(key, decompose(params, c));
}

}  // namespace abebench::bv_pre
