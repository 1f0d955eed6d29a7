// GPV signatures (Section IV-A of the trapdoor paper): hash, then sample a short preimage.
#pragma once

#include <array>
#include <span>

#include "abebench/trapdoor/trapdoor.h"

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

Bytes serialise(const Params& params, const SecretKey& key);
Bytes serialise(const Params& params, const PublicKey& key);
Bytes serialise(const Params& params, const Signature& signature);
// For each of the three types above. Throws FormatError.
template <class Object>
Object deserialise(const Params& params, View bytes);

}  // namespace abebench::gpv
