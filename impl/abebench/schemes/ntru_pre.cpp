// The numbers of sections, equations and algorithms are those of the re-encryption paper.
#include "abebench/schemes/ntru_pre.h"

#include <cmath>
#include <numbers>

#include "abebench/core/error.h"

namespace abebench::ntru_pre {
namespace {

// Eq. 3.
double least_key_sigma(const Ring& ring) {
  using std::numbers::e, std::numbers::pi;
  return std::sqrt(std::sqrt(2 * ring.q().to_double() / (ring.n() * pi * e)));
}

}  // namespace

Params::Params(std::shared_ptr<const Ring> shared, Literal literal, std::optional<double> sigma_k)
    : PreParams(std::move(shared), literal),
      keys_(sigma_k.value_or(least_key_sigma(ring())), ring().backend()) {}

// Multiplies by p in the ring, because the product may not fit a word.
Poly Params::scaled_key_noise(Rng& rng) const {
  return ring().element(keys_.sample(ring().n(), rng)) * ring().constant(p());
}

// KeyGen, Section 4.1.
KeyPair keygen(const Params& params, Rng& rng) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    Poly f = params.scaled_key_noise(rng) + params.ring().constant(1);
    if (const auto f_inverse = inverse(f)) {
      return {{std::move(f)}, {params.scaled_key_noise(rng) * *f_inverse}};
    }
  }
  throw InvalidArgument("no invertible f in 1000 draws: the primes of q are too small for this n");
}

// Enc, Section 4.1.
Ciphertext encrypt(const Params& params, const PublicKey& key, const Message& m, Rng& rng) {
  const Poly s = params.noise(rng);
  return {key.h * s + params.scaled_noise_plus(m, rng)};
}

Poly phase(const SecretKey& key, const Ciphertext& c) { return key.f * c.c; }

// Dec, Section 4.1.
Message decrypt(const Params& params, const SecretKey& key, const Ciphertext& c) {
  return params.ring().centred_mod(phase(key, c), params.p());
}

// ReKeyGen, Section 4.3: encrypt f (2^r)^i under the delegatee's key.
ReKey rekeygen(const Params& params, const SecretKey& delegator, const PublicKey& delegatee,
               Rng& rng) {
  ReKey key;
  for (const Poly& power : params.gadget()) {
    const Poly s = params.noise(rng);
    key.gamma.push_back(delegatee.h * s + params.scaled_noise(rng) + delegator.f * power);
  }
  return key;
}

// ReEnc, Section 4.3: switch the key under c, one base-2^r digit at a time.
Decomposed decompose(const Params& params, const Ciphertext& c) {
  return {params.ring().decompose(c.c, params.window())};
}

Ciphertext switch_key(const ReKey& key, const Decomposed& c) { return {dot(c.digits, key.gamma)}; }

Ciphertext reencrypt(const Params& params, const ReKey& key, const Ciphertext& c) {
  return switch_key(key, decompose(params, c));
}

}  // namespace abebench::ntru_pre
