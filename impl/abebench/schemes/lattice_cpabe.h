// Ciphertext-policy ABE for conjunctions (Section IV-C of the trapdoor paper): selectively
// CPA-secure under Ring-LWE. An object for another number of attributes throws InvalidArgument.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "abebench/schemes/trapdoor_formats.h"

namespace abebench::lattice_cpabe {

class Params : public TrapdoorParams {
 public:
  static constexpr size_t kMaxAttributes = 1024;

  // Throws InvalidArgument.
  Params(TrapdoorParams trapdoor, size_t attributes);

  size_t attributes() const { return attributes_; }
  std::string description() const;

 private:
  size_t attributes_;
};

// For each attribute: whether a user holds it, and what a policy asks of it.
using Attributes = std::vector<bool>;
enum class Demand : int8_t { negative = -1, wildcard = 0, positive = 1 };
using Policy = std::vector<Demand>;

// An attribute's two rows, for users without it and with it: B-, B+ or C-, C+.
using Sides = std::array<Row, 2>;

struct PublicKey {
  Row A;
  std::vector<Sides> B;
  Poly beta;
  bool operator==(const PublicKey&) const = default;
};

struct MasterKey {
  Trapdoor trapdoor;
  bool operator==(const MasterKey&) const = default;
};

struct KeyPair {
  MasterKey master;
  PublicKey pub;
};

struct SecretKey {
  Attributes Y;
  Row omega_A;
  std::vector<Row> omega;
  bool operator==(const SecretKey&) const = default;
};

struct Ciphertext {
  Policy W;
  Row C_A;
  std::vector<Sides> C;  // The side that the policy shuts out is empty.
  Poly c1;
  bool operator==(const Ciphertext&) const = default;
};

bool satisfies(const Attributes& Y, const Policy& W);

KeyPair setup(const Params& params, Rng& rng);
// Each call solves for a fresh target, so the same attributes may be asked for again.
SecretKey keygen(const Params& params, const MasterKey& master, const PublicKey& pub,
                 const Attributes& Y, Rng& rng);
// Throws InvalidArgument unless mu is n bits.
Ciphertext encrypt(const Params& params, const PublicKey& pub, const Policy& W, const Message& mu,
                   Rng& rng);
// The same, with a uniform s that serves only once.
Ciphertext encrypt_with(const Params& params, const PublicKey& pub, const Policy& W,
                        const Message& mu, const Poly& s, Rng& rng);
// Empty unless the key's attributes satisfy the policy.
std::optional<Message> decrypt(const SecretKey& key, const Ciphertext& c);

// Decryption before its rounding and without its test of the policy: where the key's side of an
// attribute is missing, it takes the other. For a key that satisfies the policy, this is
// mu ceil(q / 2) plus the noise. For any other it is random.
Poly phase(const SecretKey& key, const Ciphertext& c);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

// The format of one attribute in a public key.
struct BothSides {
  static void write(const Params& params, Writer& out, const Sides& sides);
  static Sides read(const Params& params, Reader& in);
};

// The format of all attributes in a ciphertext: only the sides that the policy admits.
struct AdmittedSides {
  static void write(const Params& params, Writer& out, const std::vector<Sides>& C,
                    const Policy& W);
  static std::vector<Sides> read(const Params& params, Reader& in, const Policy& W);
};

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("lattice-cpabe public key")
      .add("A", &PublicKey::A, formats::PublicRow())
      .add("B", &PublicKey::B, formats::PerAttribute<BothSides>())
      .add("beta", &PublicKey::beta);
}

constexpr auto fields(std::type_identity<MasterKey>) {
  return Fields<Params>("lattice-cpabe master key").add("trapdoor", &MasterKey::trapdoor);
}

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("lattice-cpabe secret key")
      .add("Y", &SecretKey::Y, formats::Letters<Attributes>{kHeld})
      .add("omega_A", &SecretKey::omega_A, formats::KeyRow())
      .add("omega", &SecretKey::omega, formats::PerAttribute<formats::KeyRow>());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Params>("lattice-cpabe ciphertext")
      .add("W", &Ciphertext::W, formats::Letters<Policy>{{"-*+", -1}})
      .add("C_A", &Ciphertext::C_A, formats::FullRow())
      .add("C", &Ciphertext::C, AdmittedSides())
      .add("c1", &Ciphertext::c1);
}

}  // namespace abebench::lattice_cpabe
