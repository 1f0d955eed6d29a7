// The numbers of sections, equations and algorithms are those of the trapdoor paper.
#include "abebench/schemes/ibe.h"

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"

namespace abebench::ibe {

// Eq. 3.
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
Ciphertext encrypt_with(const Params& params, const PublicKey& key, const Poly& beta,
                        const Message& mu, const Poly& s, Rng& rng) {
  return {dual_regev::mask(params, key.A, s, rng), dual_regev::hide(params, beta, s, mu, rng)};
}

Ciphertext encrypt(const Params& params, const PublicKey& key, std::string_view id,
                   const Message& mu, Rng& rng) {
  return encrypt_with(params, key, target(params, id), mu, sample_uniform(params.ring(), rng), rng);
}

Poly phase(const SecretKey& key, const Ciphertext& c) { return c.c1 - dot(key.omega, c.C0); }

// Algorithm 5.
Message decrypt(const SecretKey& key, const Ciphertext& c) {
  return dual_regev::decode(phase(key, c));
}

void IssuedFormat::write(const Params& params, Writer& out, const Issued& issued) {
  out.count(issued.size());
  for (const auto& [id, omega] : issued) write_preimage(params, omega, out.text(id));
}

Issued IssuedFormat::read(const Params& params, Reader& in) {
  Issued issued;
  for (size_t left = in.count(); left > 0; --left) {
    std::string id = in.text();
    if (!issued.emplace(std::move(id), read_preimage(params, in)).second)
      throw FormatError("the authority holds two keys for one identity");
  }
  return issued;
}

}  // namespace abebench::ibe
