// The numbers of sections, equations and algorithms are those of the trapdoor paper.
#include "abebench/schemes/lattice_cpabe.h"

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"

namespace abebench::lattice_cpabe {
namespace {

template <class... Lists>
void require_one_each(size_t attributes, const Lists&... lists) {
  require(((lists.size() == attributes) && ...),
          "keys, attributes, policies and ciphertexts must all have one entry for each attribute");
}

bool admits(Demand demand, bool held) {
  return demand != (held ? Demand::negative : Demand::positive);
}

}  // namespace

Params::Params(TrapdoorParams trapdoor, size_t attributes)
    : TrapdoorParams(std::move(trapdoor)), attributes_(attributes) {
  require(attributes >= 1 && attributes <= kMaxAttributes, "there must be 1 to 1024 attributes");
}

std::string Params::description() const {
  return TrapdoorParams::description() + " attributes=" + std::to_string(attributes_);
}

bool satisfies(const Attributes& Y, const Policy& W) {
  require_one_each(Y.size(), W);
  for (size_t i = 0; i < Y.size(); ++i) {
    if (!admits(W[i], Y[i])) return false;
  }
  return true;
}

// Algorithm 6.
KeyPair setup(const Params& params, Rng& rng) {
  Trapdoor trapdoor = Trapdoor::generate(params, rng);
  PublicKey pub{trapdoor.A(), std::vector<Sides>(params.attributes()),
                sample_uniform(params.ring(), rng)};
  for (Sides& B : pub.B) {
    for (Row& side : B) side = sample_uniform(params.ring(), params.m(), rng);
  }
  return {{std::move(trapdoor)}, std::move(pub)};
}

// Algorithm 7: draw the attributes' blocks freely, and let the trapdoor make up the difference.
SecretKey keygen(const Params& params, const MasterKey& master, const PublicKey& pub,
                 const Attributes& Y, Rng& rng) {
  require_one_each(params.attributes(), Y, pub.B);
  const Ring& ring = params.ring();
  const Trapdoor& trapdoor = master.trapdoor;
  require(pub.A == trapdoor.A(), "the master key and the public key come from different setups");
  std::vector<Row> omega(Y.size());
  Poly eta = ring.constant(0);
  for (size_t i = 0; i < Y.size(); ++i) {
    while (omega[i].size() < params.m()) {
      omega[i].push_back(ring.element(params.preimages().sample(ring.n(), rng)));
    }
    eta.add_dot(pub.B[i][Y[i]], omega[i]);
  }
  const Preimage omega_A =
      trapdoor.preimage(params, pub.beta - eta, trapdoor.perturb(params, rng), rng);
  return {Y, ring.elements(omega_A), std::move(omega)};
}

// Algorithm 8.
Ciphertext encrypt_with(const Params& params, const PublicKey& pub, const Policy& W,
                        const Message& mu, const Poly& s, Rng& rng) {
  require_one_each(params.attributes(), W, pub.B);
  Ciphertext c{W, dual_regev::mask(params, pub.A, s, rng), std::vector<Sides>(W.size()),
               dual_regev::hide(params, pub.beta, s, mu, rng)};
  for (size_t i = 0; i < W.size(); ++i) {
    for (const bool held : {false, true}) {
      if (admits(W[i], held)) c.C[i][held] = dual_regev::mask(params, pub.B[i][held], s, rng);
    }
  }
  return c;
}

Ciphertext encrypt(const Params& params, const PublicKey& pub, const Policy& W, const Message& mu,
                   Rng& rng) {
  return encrypt_with(params, pub, W, mu, sample_uniform(params.ring(), rng), rng);
}

Poly phase(const SecretKey& key, const Ciphertext& c) {
  require_one_each(key.Y.size(), key.omega, c.W, c.C);
  Poly a = dot(key.omega_A, c.C_A);
  for (size_t i = 0; i < key.Y.size(); ++i) {
    const Row &own_side = c.C[i][key.Y[i]], &other_side = c.C[i][!key.Y[i]];
    a.add_dot(key.omega[i], own_side.empty() ? other_side : own_side);
  }
  return c.c1 - a;
}

// Algorithm 9.
std::optional<Message> decrypt(const SecretKey& key, const Ciphertext& c) {
  if (!satisfies(key.Y, c.W)) return std::nullopt;
  return dual_regev::decode(phase(key, c));
}

void BothSides::write(const Params& params, Writer& out, const Sides& sides) {
  for (const Row& side : sides) dual_regev::write_row(params, side, out);
}

Sides BothSides::read(const Params& params, Reader& in) {
  return {dual_regev::read_row(params, in), dual_regev::read_row(params, in)};
}

void AdmittedSides::write(const Params& params, Writer& out, const std::vector<Sides>& C,
                          const Policy& W) {
  require_one_each(W.size(), C);
  for (size_t i = 0; i < W.size(); ++i) {
    for (const bool held : {false, true}) {
      if (admits(W[i], held)) dual_regev::write_row(params, C[i][held], out);
    }
  }
}

std::vector<Sides> AdmittedSides::read(const Params& params, Reader& in, const Policy& W) {
  std::vector<Sides> C(W.size());
  for (size_t i = 0; i < W.size(); ++i) {
    for (const bool held : {false, true}) {
      if (admits(W[i], held)) C[i][held] = dual_regev::read_row(params, in);
    }
  }
  return C;
}

}  // namespace abebench::lattice_cpabe
