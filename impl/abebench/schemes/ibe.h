// Identity-based encryption (Section IV-B of the trapdoor paper): IND-CPA-secure under Ring-LWE,
// with the identity's hash as a random oracle. An identity is any string, taken byte for byte.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "abebench/schemes/trapdoor_formats.h"

namespace abebench::ibe {

using Params = TrapdoorParams;

struct PublicKey {
  Row A;
  bool operator==(const PublicKey&) const = default;
};

using Issued = std::map<std::string, Preimage, std::less<>>;

// Two keys for one identity differ by a short solution of A x = 0, and enough of those make a
// trapdoor. So the authority remembers the keys it has issued, which the paper's does not. It
// cannot be copied; store it again after each new identity, and never restore an older state.
// kem::Ibe derives its keys instead, and needs no such care.
struct Authority {
  explicit Authority(Trapdoor trapdoor, Issued issued = {})
      : trapdoor(std::move(trapdoor)), issued(std::move(issued)) {}
  Authority(Authority&&) = default;
  Authority& operator=(Authority&&) = default;
  bool operator==(const Authority&) const = default;

  PublicKey public_key() const { return {trapdoor.A()}; }

  Trapdoor trapdoor;
  Issued issued;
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
// The same, for an identity's target and a uniform s that serves only once.
Ciphertext encrypt_with(const Params& params, const PublicKey& key, const Poly& beta,
                        const Message& mu, const Poly& s, Rng& rng);
// Another identity's key gives random bits.
Message decrypt(const SecretKey& key, const Ciphertext& c);

// beta_ID, which the paper counts as the identity's public key.
Poly target(const Params& params, std::string_view id);
// mu ceil(q / 2) plus the noise. Decryption is right while the noise stays below q / 4.
Poly phase(const SecretKey& key, const Ciphertext& c);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

// Their number, and then each identity with its key.
struct IssuedFormat {
  static void write(const Params& params, Writer& out, const Issued& issued);
  static Issued read(const Params& params, Reader& in);
};

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("ibe public key").add("A", &PublicKey::A, formats::PublicRow());
}

constexpr auto fields(std::type_identity<Authority>) {
  return Fields<Params>("ibe authority")
      .add("trapdoor", &Authority::trapdoor)
      .add("", &Authority::issued, IssuedFormat());
}

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("ibe secret key").add("omega", &SecretKey::omega, formats::KeyRow());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Params>("ibe ciphertext")
      .add("C0", &Ciphertext::C0, formats::FullRow())
      .add("c1", &Ciphertext::c1);
}

}  // namespace abebench::ibe
