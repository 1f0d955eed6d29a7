#include "abebench/schemes/bv_hra.h"

#include <bit>

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"

namespace abebench::bv_hra {
namespace {

// A flood's Euclidean norm is below 2 sqrt(n) times its width, and the next flood must be wider
// than that by sqrt(12 tau) 2^(nu / 2), which is below 2^32 for tau = 2^20 and nu = 40.
int bits_per_hop(size_t n) { return 33 + (std::countr_zero(n) + 1) / 2; }

Poly expand(const Params& params, const Digest& seed) {
  return hash_to_ring(params.ring(), "abebench bv-hra a", {seed});
}

}  // namespace

Params::Params(std::shared_ptr<const Ring> shared, Literal literal, Flooding flooding)
    : PreParams(std::move(shared), literal),
      errors_(literal.sigma, ring().backend()),
      p_(ring().constant(p())) {
  require(literal.sigma <= Gaussian::kWidestTable, "with flooding, sigma must be at most 17");
  require(flooding.hops >= 1 && flooding.hops <= kMaxHops, "with flooding, hops must be 1 to 6");
  for (int bits = flooding.bits; floods_.size() < flooding.hops; bits += bits_per_hop(ring().n()))
    floods_.emplace_back(ring(), bits);
}

void Params::add_flood(Poly& to, size_t done, Rng& rng) const {
  const SmallPoly e = errors_.sample(ring().n(), rng);
  to.add_product(p_, flood(done).sample_plus(e, rng));
}

size_t Params::table_bytes() const {
  return PreParams::table_bytes() + errors_.table_bytes() + ring().element_bytes() +
         hops() * flood(0).table_bytes();
}

// Names the parameters. It gives sigma by its bits, since a capsule is checked by drawing its
// errors again.
std::string Params::description() const {
  std::string text = PreParams::description() +
                     " sigma=" + std::to_string(std::bit_cast<uint64_t>(errors_.sigma())) +
                     " hops=" + std::to_string(hops());
  for (const Flood& each : floods_) text += " flood=" + std::to_string(each.bits());
  return text;
}

SecretKey secret_key(const Params& params, Rng& rng) { return {params.noise(rng)}; }

KeyPair keygen(const Params& params, Rng& rng) {
  SecretKey secret = secret_key(params, rng);
  Digest seed;
  rng.fill(seed);
  seed = revealed(seed);  // It is a part of the public key.
  Poly a = expand(params, seed);
  Poly b = a * secret.s + params.scaled_noise(rng);
  return {std::move(secret), {seed, std::move(a), std::move(b)}};
}

// Encrypts as bv_pre does. The order of the draws is a stored format, so each has a statement of
// its own.
Ciphertext encrypt(const Params& params, const PublicKey& key, const Message& m, Rng& rng) {
  const Poly v = params.noise(rng);
  Poly c0 = params.scaled_noise_plus(m, rng);
  Poly c1 = params.scaled_noise(rng);
  c0.add_product(key.b, v);
  c1.add_product(key.a, v);
  return {std::move(c0), std::move(c1)};
}

ReKey rekeygen(const Params& params, const KeyPair& delegator, const PublicKey& delegatee,
               Rng& rng) {
  const Message zero(params.ring().n(), 0);
  ReKey key{delegator.pub, {}, {}};
  for (const Poly& power : params.gadget()) {
    Ciphertext c = encrypt(params, delegatee, zero, rng);
    key.gamma.push_back(std::move(c.c0) - delegator.secret.s * power);
    key.beta.push_back(std::move(c.c1));
  }
  return key;
}

// Adds a fresh encryption of zero, and the flood.
Ciphertext flooded(const Params& params, const PublicKey& key, Ciphertext c, Rng& rng) {
  require(c.hop < params.hops(), "this ciphertext has been re-encrypted as often as hops allows");
  const Poly v = params.noise(rng);
  params.add_flood(c.c0.add_product(key.b, v), c.hop, rng);
  c.c1.add_product(key.a, v) += params.scaled_noise(rng);
  return c;
}

Ciphertext reencrypt(const Params& params, const ReKey& key, const Ciphertext& c, Rng& rng) {
  Ciphertext hidden = flooded(params, key.from, c, rng);
  const auto digits = params.ring().decompose(hidden.c1, params.window());
  hidden.c0.add_dot(digits, key.gamma);
  return {std::move(hidden.c0), dot(digits, key.beta), c.hop + 1};
}

Poly phase(const SecretKey& key, const Ciphertext& c) { return c.c0 - key.s * c.c1; }

Message decrypt(const Params& params, const SecretKey& key, const Ciphertext& c) {
  return params.ring().centred_mod(phase(key, c), params.p());
}

Poly FromSeed::read(const Params& params, Reader&, const Digest& seed) {
  return expand(params, seed);
}

size_t HopCount::read(const Params& params, Reader& in) {
  const size_t hop = in.count();
  if (hop > params.hops()) throw FormatError("the ciphertext has made more hops than are allowed");
  return hop;
}

}  // namespace abebench::bv_hra
