// The CP-ABE of Bethencourt, Sahai and Waters (IEEE S&P 2007), on an asymmetric pairing: attributes
// hash to G1, and what they are paired with is in G2. A message is an element of GT.
#pragma once

#include "abebench/schemes/cpabe.h"

namespace abebench::bsw {

using namespace cpabe;

struct PublicKey {
  bool operator==(const PublicKey&) const = default;

  G1 h;  // beta P
  Gt Y;  // e(P, Q)^alpha
};

struct MasterKey {
  bool operator==(const MasterKey&) const = default;

  Scalar beta;
  G2 alphaQ;
};

struct SecretKey {
  struct Part {
    bool operator==(const Part&) const = default;

    G1 D;
    G2 D_prime;
  };
  bool operator==(const SecretKey&) const = default;

  G2 D;
  ByAttribute<Part> parts;
};

struct Ciphertext {
  struct Leaf {
    bool operator==(const Leaf&) const = default;

    G2 C;
    G1 C_prime;
  };
  bool operator==(const Ciphertext&) const = default;

  AccessStructure structure;
  Gt C_tilde;
  G1 C;
  std::vector<Leaf> leaves;
};

struct Authority {
  PublicKey pub;
  MasterKey master;
};

// The keys, with tables for their fixed points.
struct PreparedPublic {
  PreparedPublic(const Groups& groups, const PublicKey& key);
  size_t bytes() const { return h->bytes() + Q->bytes() + Y->bytes(); }

  const Groups& groups;
  Fixed<3> h;
  Fixed<6> Q;
  Fixed<12> Y;
};

struct PreparedSecret {
  // Lines take about 20 KB for each attribute, and pay only from the second decryption on.
  enum class Use { often, once };

  PreparedSecret(const Groups& groups, SecretKey key, Use use = Use::often);
  size_t bytes() const { return D ? D->bytes * (1 + D_prime.size()) : 0; }

  const Groups& groups;
  SecretKey key;
  std::optional<Lines> D;
  ByAttribute<Lines> D_prime;
};

// Throws InvalidArgument for a bad policy.
AccessStructure access_structure(std::string policy);

Authority setup(const Groups& groups, Rng& rng);
bool is_consistent(const Groups& groups, const Authority& authority);
SecretKey keygen(const PreparedPublic& pub, const MasterKey& master, const Attributes& held,
                 Rng& rng);
Ciphertext encrypt(const PreparedPublic& pub, const AccessStructure& structure, const Gt& m,
                   Rng& rng);

// Nothing unless the key satisfies the policy.
std::optional<Gt> decrypt(const PreparedSecret& secret, const Ciphertext& c);
// On any leaves of the key's attributes, with no test of the policy.
Gt decrypt(const PreparedSecret& secret, const Ciphertext& c, const Opening& opening);

Bytes serialise(const Groups& groups, const PublicKey& key);
Bytes serialise(const Groups& groups, const MasterKey& key);
Bytes serialise(const Groups& groups, const SecretKey& key);
Bytes serialise(const Groups& groups, const Ciphertext& c);
// Throws FormatError.
template <class Object>
Object deserialise(const Groups& groups, std::span<const std::byte> bytes);

}  // namespace abebench::bsw
