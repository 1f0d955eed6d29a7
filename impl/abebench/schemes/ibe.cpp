#include "abebench/schemes/ibe.h"

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"
#include "abebench/schemes/stored.h"

namespace abebench::ibe {

Authority setup(const Params& params, Rng& rng) {
  return Authority(Trapdoor::generate(params, rng));
}

Poly target(const Params& params, std::string_view id) {
  return hash_to_ring(params.ring(), "abebench ibe", {std::as_bytes(std::span(id))});
}

Perturbation keygen_offline(const Params& params, const Authority& authority, Rng& rng) {
  return authority.trapdoor.perturb(params, rng);
}

// Algorithm 3.
SecretKey keygen_online(const Params& params, Authority& authority, std::string_view id,
                        Perturbation&& perturbation, Rng& rng) {
  auto entry = authority.issued.find(id);
  if (entry == authority.issued.end()) {
    Preimage omega =
        authority.trapdoor.preimage(params, target(params, id), std::move(perturbation), rng);
    entry = authority.issued.emplace(id, std::move(omega)).first;
  }
  return {params.ring().elements(entry->second)};
}

SecretKey keygen(const Params& params, Authority& authority, std::string_view id, Rng& rng) {
  return keygen_online(params, authority, id, keygen_offline(params, authority, rng), rng);
}

// Algorithm 4.
Ciphertext encrypt(const Params& params, const PublicKey& key, std::string_view id,
                   const Message& mu, Rng& rng) {
  const Poly s = sample_uniform(params.ring(), rng);
  return {dual_regev::mask(params, key.A, s, rng),
          dual_regev::hide(params, target(params, id), s, mu, rng)};
}

Poly phase(const SecretKey& key, const Ciphertext& c) { return c.c1 - dot(key.omega, c.C0); }

// Algorithm 5.
Message decrypt(const SecretKey& key, const Ciphertext& c) {
  return dual_regev::decode(phase(key, c));
}

namespace {

constexpr std::string_view kPublicKey = "ibe public key", kAuthority = "ibe authority",
                           kSecretKey = "ibe secret key", kCiphertext = "ibe ciphertext";

}  // namespace

Bytes serialise(const Params& params, const PublicKey& key) {
  return store(params, kPublicKey, [&](Writer& out) { write_public(params, key.A, out); });
}
Bytes serialise(const Params& params, const Authority& authority) {
  return store(params, kAuthority, [&](Writer& out) {
    authority.trapdoor.write(params, out);
    out.count(authority.issued.size());
    for (const auto& [id, omega] : authority.issued) write_preimage(params, omega, out.text(id));
  });
}
Bytes serialise(const Params& params, const SecretKey& key) {
  return store(params, kSecretKey,
               [&](Writer& out) { dual_regev::write_key(params, key.omega, out); });
}
Bytes serialise(const Params& params, const Ciphertext& c) {
  return store(params, kCiphertext, [&](Writer& out) {
    dual_regev::write_row(params, c.C0, out);
    out.element(c.c1);
  });
}

template <>
PublicKey deserialise(const Params& params, std::span<const std::byte> bytes) {
  return {restore(params, kPublicKey, bytes, [&](Reader& in) { return read_public(params, in); })};
}
template <>
Authority deserialise(const Params& params, std::span<const std::byte> bytes) {
  return restore(params, kAuthority, bytes, [&](Reader& in) {
    Authority authority(Trapdoor::read(params, in));
    for (size_t left = in.count(); left > 0; --left) {
      std::string id = in.text();
      if (!authority.issued.emplace(std::move(id), read_preimage(params, in)).second) {
        throw FormatError("the authority holds two keys for one identity");
      }
    }
    return authority;
  });
}
template <>
SecretKey deserialise(const Params& params, std::span<const std::byte> bytes) {
  return {restore(params, kSecretKey, bytes,
                  [&](Reader& in) { return dual_regev::read_key(params, in); })};
}
template <>
Ciphertext deserialise(const Params& params, std::span<const std::byte> bytes) {
  return restore(params, kCiphertext, bytes,
                 [&](Reader& in) { return Ciphertext{in.elements(params.m()), in.element()}; });
}

}  // namespace abebench::ibe
