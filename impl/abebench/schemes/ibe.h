// Identity-based encryption (Section IV-B of the trapdoor paper): IND-CPA-secure under Ring-LWE,
// with the identity's hash as a random oracle. An identity is any string, taken byte for byte.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "abebench/schemes/dual_regev.h"

namespace abebench::ibe {

using Params = TrapdoorParams;

struct PublicKey {
  Row A;
  bool operator==(const PublicKey&) const = default;
};

// Two keys for one identity differ by a short solution of A x = 0, and enough of those make a
// trapdoor. So the authority remembers the keys it has issued, which the paper's does not. It
// cannot be copied; store it again after each new identity, and never restore an older state.
struct Authority {
  explicit Authority(Trapdoor trapdoor) : trapdoor(std::move(trapdoor)) {}
  Authority(Authority&&) = default;
  Authority& operator=(Authority&&) = default;
  bool operator==(const Authority&) const = default;

  PublicKey public_key() const { return {trapdoor.A()}; }

  Trapdoor trapdoor;
  std::map<std::string, Preimage, std::less<>> issued;
};

struct SecretKey {
  Row omega;
  bool operator==(const SecretKey&) const = default;
};

struct Ciphertext {
  Row C0;
  Poly c1;
  bool operator==(const Ciphertext&) const = default;
};

Authority setup(const Params& params, Rng& rng);
// Gives a repeated identity the same key.
SecretKey keygen(const Params& params, Authority& authority, std::string_view id, Rng& rng);
// The two halves of keygen. The second throws InvalidArgument for a used or foreign perturbation,
// and leaves it unused if the identity has a key already.
Perturbation keygen_offline(const Params& params, const Authority& authority, Rng& rng);
SecretKey keygen_online(const Params& params, Authority& authority, std::string_view id,
                        Perturbation&& perturbation, Rng& rng);
// Throws InvalidArgument unless mu is n bits.
Ciphertext encrypt(const Params& params, const PublicKey& key, std::string_view id,
                   const Message& mu, Rng& rng);
// Another identity's key gives random bits.
Message decrypt(const SecretKey& key, const Ciphertext& c);

// beta_ID, which the paper counts as the identity's public key.
Poly target(const Params& params, std::string_view id);
// mu ceil(q / 2) plus the noise. Decryption is right while the noise stays below q / 4.
Poly phase(const SecretKey& key, const Ciphertext& c);

Bytes serialise(const Params& params, const PublicKey& key);
Bytes serialise(const Params& params, const Authority& authority);
Bytes serialise(const Params& params, const SecretKey& key);
Bytes serialise(const Params& params, const Ciphertext& c);
// For each of the four types above. Throws FormatError.
template <class Object>
Object deserialise(const Params& params, std::span<const std::byte> bytes);

}  // namespace abebench::ibe
