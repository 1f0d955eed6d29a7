// Key-policy ABE for circuits (Sections V and VI of the KP-ABE paper). A key for the circuit f
// decrypts what was encrypted under x when f(x) = 0. Objects and machines of other parameters throw
// InvalidArgument.
#pragma once

#include <functional>

#include "abebench/policy/circuit.h"
#include "abebench/schemes/kpabe_rows.h"
#include "abebench/schemes/trapdoor_formats.h"

namespace abebench::kpabe {

using policy::Circuit;
using Attributes = std::vector<bool>;

struct PublicKey {
  Row A;
  Poly beta;
  Digest seed;  // Of every B_i.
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
  Row alpha_A, alpha_B;
  bool operator==(const SecretKey&) const = default;
};

// Its rows C_0 to C_l are apart, in a Rows.
struct Ciphertext {
  Attributes x;
  Row C_A;
  Poly c1;
  bool operator==(const Ciphertext&) const = default;
};

// A wire's rows, where C = (value G + B) s + noise. Either may be absent.
struct Wire {
  RowMachine::Slot B, C;
};

// The randomness of one encryption. It reveals the message, and must serve only once.
struct Coins {
  Coins(const Params& params, Rng& rng);
  // In: s is uniform.
  Coins(Poly s, Rng& rng);

  Poly s;
  Digest noise;
};

// What is needed to run a step on a machine, with `threads` for the work that stays on the CPU.
struct Context {
  const Params& params;
  const PublicKey& pub;
  RowMachine& machine;
  size_t threads = 1;
};

// Sees each gate's wire as it is made.
using Observer = std::function<void(size_t wire, const Wire& rows)>;

KeyPair setup(const Params& params, Rng& rng);
// B_i, for i from 0 to the number of attributes.
PlainRow public_row(const Context& context, size_t i);

// Throws InvalidArgument unless mu is n bits.
Ciphertext encrypt(const Context& context, const Attributes& x, const Message& mu, Rows& C,
                   Rng& rng);
Ciphertext encrypt(const Context& context, const Attributes& x, const Message& mu, Rows& C,
                   const Coins& coins, Rng& rng);

struct Evaluated {
  Row B_f, C_f;
};

// The rows that a fixed policy keeps.
size_t gate_key_count(const Circuit& f);
// EvalPK gives B_f. The first two also put into `gate_keys`, if given, what eval_fixed needs.
Row eval_pk(const Context& context, const Circuit& f, Rows* gate_keys = nullptr);
// EvalPK and EvalCT together, for a policy that is used once.
Evaluated eval_changing(const Context& context, const Circuit& f, const Attributes& x, Rows& C,
                        Rows* gate_keys = nullptr, const Observer& observer = {});
// EvalCT alone gives C_f.
Row eval_fixed(const Context& context, const Circuit& f, const Attributes& x, Rows& C,
               Rows& gate_keys);

// Each call solves for a fresh target, so the same policy may be asked for again. The first uses
// the context's threads, and its key does not depend on their number. The second takes all its
// draws in turn from `rng`, so one seed gives it another key, which is the one in the vectors.
SecretKey keygen(const Context& context, const MasterKey& master, const Row& B_f, Rng& rng);
SecretKey keygen(const Params& params, const MasterKey& master, const PublicKey& pub,
                 const Row& B_f, Rng& rng);

// Empty unless f(x) = 0. In: the key and C_f are for f.
std::optional<Message> decrypt(const SecretKey& key, const Circuit& f, const Ciphertext& c,
                               const Row& C_f);
// Decryption before its rounding, and with no test of the policy. It is random unless f(x) = 0.
Poly phase(const SecretKey& key, const Ciphertext& c, const Row& C_f);

Row transformed(const Context& context, const PlainRow& row);

// What is stored of each object, for serialise() and deserialise<Object>().
using abebench::deserialise, abebench::serialise;

constexpr auto fields(std::type_identity<PublicKey>) {
  return Fields<Params>("kpabe public key")
      .add("A", &PublicKey::A, formats::PublicRow())
      .add("beta", &PublicKey::beta)
      .add("seed", &PublicKey::seed);
}

constexpr auto fields(std::type_identity<MasterKey>) {
  return Fields<Params>("kpabe master key").add("trapdoor", &MasterKey::trapdoor);
}

constexpr auto fields(std::type_identity<SecretKey>) {
  return Fields<Params>("kpabe secret key")
      .add("alpha_A", &SecretKey::alpha_A, formats::KeyRow())
      .add("alpha_B", &SecretKey::alpha_B, formats::KeyRow());
}

constexpr auto fields(std::type_identity<Ciphertext>) {
  return Fields<Params>("kpabe ciphertext")
      .add("x", &Ciphertext::x, formats::Letters<Attributes>{kHeld})
      .add("C_A", &Ciphertext::C_A, formats::FullRow())
      .add("c1", &Ciphertext::c1);
}

}  // namespace abebench::kpabe
