// GPV signatures (Section IV-A of the trapdoor paper): hash, then sample a short preimage.
#pragma once

#include <array>
#include <span>

#include "abebench/schemes/trapdoor_formats.h"

namespace abebench::gpv {

using Params = TrapdoorParams;
using View = std::span<const std::byte>;
// The paper has none. Without it, signing a message twice gives two preimages of one target.
using Salt = std::array<std::byte, 32>;

struct SecretKey {
  Trapdoor trapdoor;
  bool operator==(const SecretKey&) const = default;
};

struct PublicKey {
  Row A;
  bool operator==(const PublicKey&) const = default;
};

struct KeyPair {
  SecretKey secret;
  PublicKey pub;
};

struct Signature {
  Salt salt;
  Preimage x;
  bool operator==(const Signature&) const = default;
};

KeyPair keygen(const Params& params, Rng& rng);
Signature sign(const Params& params, const SecretKey& key, View message, Rng& rng);
// The two halves of sign. The second throws InvalidArgument for a used or foreign perturbation.
Perturbation sign_offline(const Params& params, const SecretKey& key, Rng& rng);
Signature sign_online(const Params& params, const SecretKey& key, View message,
                      Perturbation&& perturbation, Rng& rng);
// A malformed signature is refused like any other wrong one.
bool verify(const Params& params, const PublicKey& key, View message, const Signature& signature);

// What A x must equal.
Poly target(const Params& params, const Salt& salt, View message);
// The longest x that verifies. An honest one is longer once in 2^64. No coefficient may be past
// params.preimage_bound() either.
double norm_bound(const Params& params);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("gpv secret key").add("trapdoor", &SecretKey::trapdoor);
}

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("gpv public key").add("A", &PublicKey::A, formats::PublicRow());
}

constexpr auto fields(std::type_identity<Signature>) {
  return Fields<Params>("gpv signature").add("salt", &Signature::salt).add("x", &Signature::x);
}

}  // namespace abebench::gpv
