// The schemes with a trapdoor, as kem.h sees them. The parameters must outlive each object. Under
// Notion::cca they must also fail to decrypt with a probability below 2^-128, which is the
// parameter solver's question.
#pragma once

#include "abebench/kem/kem.h"
#include "abebench/schemes/ibe.h"
#include "abebench/schemes/kpabe.h"
#include "abebench/schemes/lattice_cpabe.h"

namespace abebench::kem {

// What the three share.
class OnLattices {
 public:
  using Plaintext = Message;

  size_t table_bytes() const { return base_.table_bytes(); }
  Plaintext random_plaintext(Rng& rng) const;
  Bytes encode(const Plaintext& mu) const;

 protected:
  // Throws InvalidArgument if Notion::cca would have to draw its noise by rejection.
  OnLattices(const TrapdoorParams& params, Notion notion);
  // The s of an encryption. Under Notion::cca its coins follow from a decrypted message, so the
  // number of rejected draws would tell of that message (Guo et al., TCHES 2022). None is rejected.
  Poly draw_secret(Rng& rng) const;

 private:
  const TrapdoorParams& base_;
  Notion notion_;
};

class Ibe : public OnLattices {
 public:
  static constexpr const char* kName = "ibe";
  using Params = ibe::Params;
  using PublicKey = ibe::PublicKey;
  using MasterKey = ibe::Authority;
  using SecretKey = ibe::SecretKey;
  using Ciphertext = ibe::Ciphertext;

  struct Label {
    std::string id;
    std::optional<Poly> target = {};  // A key keeps its identity's hash.
  };
  using KeyLabel = Label;
  struct Issuer {
    MasterKey master;
    Digest seed;
  };
  struct PreparedSecret {
    SecretKey key;
    Label label;
  };

  static std::pair<PublicKey, MasterKey> setup(const Params& params, Notion notion, Rng& rng);
  Ibe(const Params& params, PublicKey pub, Notion notion);

  // Throws InvalidArgument for another authority's.
  Issuer admit(MasterKey master) const;
  // Under either notion, the coins are a pseudorandom function of the trapdoor and the identity. So
  // every copy of a master key gives one key for an identity, and none needs a memory. Keys that
  // ibe::keygen has recorded in it are given as they are.
  SecretKey keygen(const Issuer& issuer, const KeyLabel& label, Rng& unused) const;
  PreparedSecret prepare(SecretKey key, KeyLabel label) const;
  Ciphertext encrypt(const Label& label, const Plaintext& mu, Rng& rng) const;
  std::optional<Plaintext> decrypt(const PreparedSecret& key, const Ciphertext& c) const;

 protected:
  static const Label& label_of(const PreparedSecret& key, const Ciphertext&) { return key.label; }
  static Bytes encode_label(const Label& label);

 private:
  const Params& params_;
  PublicKey pub_;
};

class LatticeCpabe : public OnLattices {
 public:
  static constexpr const char* kName = "lattice-cpabe";
  using Params = lattice_cpabe::Params;
  using PublicKey = lattice_cpabe::PublicKey;
  using MasterKey = lattice_cpabe::MasterKey;
  using SecretKey = lattice_cpabe::SecretKey;
  using PreparedSecret = SecretKey;
  using Ciphertext = lattice_cpabe::Ciphertext;
  using Label = lattice_cpabe::Policy;
  using KeyLabel = lattice_cpabe::Attributes;
  struct Issuer {
    MasterKey master;
  };

  static std::pair<PublicKey, MasterKey> setup(const Params& params, Notion notion, Rng& rng);
  LatticeCpabe(const Params& params, PublicKey pub, Notion notion);

  // Throws InvalidArgument for another authority's.
  Issuer admit(MasterKey master) const;
  SecretKey keygen(const Issuer& issuer, const KeyLabel& Y, Rng& rng) const;
  PreparedSecret prepare(SecretKey key) const { return key; }
  Ciphertext encrypt(const Label& W, const Plaintext& mu, Rng& rng) const;
  std::optional<Plaintext> decrypt(const PreparedSecret& key, const Ciphertext& c) const;

 protected:
  static const Label& label_of(const PreparedSecret&, const Ciphertext& c) { return c.W; }
  static Bytes encode_label(const Label& W);

 private:
  const Params& params_;
  PublicKey pub_;
};

// A ciphertext of the KP-ABE, with its rows C_0 to C_l in memory.
struct WholeCiphertext {
  kpabe::Ciphertext head;
  std::vector<SharedRow> rows;
};

struct WholeRows {
  static void write(const kpabe::Params& params, Writer& out, const std::vector<SharedRow>& rows);
  static std::vector<SharedRow> read(const kpabe::Params& params, Reader& in);
};

constexpr auto fields(std::type_identity<WholeCiphertext>) {
  return Fields<kpabe::Params>("kpabe ciphertext with rows")
      .add("head", &WholeCiphertext::head)
      .add("", &WholeCiphertext::rows, WholeRows());
}

class Kpabe : public OnLattices {
 public:
  static constexpr const char* kName = "kpabe";
  using Params = kpabe::Params;
  using PublicKey = kpabe::PublicKey;
  using MasterKey = kpabe::MasterKey;
  using SecretKey = kpabe::SecretKey;
  using Ciphertext = WholeCiphertext;
  using Label = kpabe::Attributes;
  using KeyLabel = policy::Circuit;
  struct Issuer {
    MasterKey master;
  };
  struct PreparedSecret {
    SecretKey key;
    KeyLabel f;
  };

  static std::pair<PublicKey, MasterKey> setup(const Params& params, Notion notion, Rng& rng);
  // The machine must outlive the object, and makes it serve one caller at a time.
  Kpabe(const Params& params, PublicKey pub, Notion notion, RowMachine& machine,
        size_t threads = 1);

  // Throws InvalidArgument for another authority's.
  Issuer admit(MasterKey master) const;
  SecretKey keygen(const Issuer& issuer, const KeyLabel& f, Rng& rng) const;
  PreparedSecret prepare(SecretKey key, KeyLabel f) const { return {std::move(key), std::move(f)}; }
  Ciphertext encrypt(const Label& x, const Plaintext& mu, Rng& rng) const;
  std::optional<Plaintext> decrypt(const PreparedSecret& key, const Ciphertext& c) const;

 protected:
  static const Label& label_of(const PreparedSecret&, const Ciphertext& c) { return c.head.x; }
  static Bytes encode_label(const Label& x);

 private:
  kpabe::Context context() const { return {params_, pub_, machine_, threads_}; }

  const Params& params_;
  PublicKey pub_;
  RowMachine& machine_;
  size_t threads_;
};

}  // namespace abebench::kem
