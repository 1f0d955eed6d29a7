#include "abebench/schemes/gpv.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "abebench/sampling/uniform.h"
#include "abebench/schemes/stored.h"

namespace abebench::gpv {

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

// The length is that of the integers, and not of their residues: x + q e_1 has the same image.
bool verify(const Params& params, const PublicKey& key, View message, const Signature& signature) {
  if (signature.x.size() != params.m()) return false;
  double squares = 0;
  for (const SmallPoly& x : signature.x)
    squares += params.ring().squared_norm(x, params.preimage_bound());
  return std::sqrt(squares) <= norm_bound(params) &&
         image(key.A, signature.x) == target(params, signature.salt, message);
}

namespace {

constexpr std::string_view kSecretKey = "gpv secret key", kPublicKey = "gpv public key",
                           kSignature = "gpv signature";

}  // namespace

Bytes serialise(const Params& params, const SecretKey& key) {
  return store(params, kSecretKey, [&](Writer& out) { key.trapdoor.write(params, out); });
}
Bytes serialise(const Params& params, const PublicKey& key) {
  return store(params, kPublicKey, [&](Writer& out) { write_public(params, key.A, out); });
}
Bytes serialise(const Params& params, const Signature& signature) {
  return store(params, kSignature,
               [&](Writer& out) { write_preimage(params, signature.x, out.raw(signature.salt)); });
}

template <>
SecretKey deserialise(const Params& params, View bytes) {
  return {
      restore(params, kSecretKey, bytes, [&](Reader& in) { return Trapdoor::read(params, in); })};
}
template <>
PublicKey deserialise(const Params& params, View bytes) {
  return {restore(params, kPublicKey, bytes, [&](Reader& in) { return read_public(params, in); })};
}
template <>
Signature deserialise(const Params& params, View bytes) {
  return restore(params, kSignature, bytes, [&](Reader& in) {
    Salt salt;
    std::ranges::copy(in.raw(salt.size()), salt.begin());
    return Signature{salt, read_preimage(params, in)};
  });
}

}  // namespace abebench::gpv
