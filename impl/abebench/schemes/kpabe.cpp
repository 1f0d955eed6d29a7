// The numbers of sections, equations and algorithms are those of the KP-ABE paper.
#include "abebench/schemes/kpabe.h"

#include <algorithm>

#include "abebench/core/error.h"
#include "abebench/core/parallel.h"
#include "abebench/sampling/uniform.h"

namespace abebench::kpabe {
namespace {

Digest random_key(Rng& rng) {
  Digest key;
  rng.fill(key);
  return key;
}

// S_i, or nothing for independent noise.
SecretVector<int8_t> draw_signs(const Params& params, Rng& rng) {
  SecretVector<int8_t> signs(params.noise() == Noise::paper ? params.m() * params.m() : 0);
  rng.fill(std::as_writable_bytes(std::span(signs)));
  for (int8_t& sign : signs) sign = (sign & 2) - 1;
  return signs;
}

// Algorithm 5.
SecretKey solve_for_key(const Params& params, const MasterKey& master, const PublicKey& pub,
                        const Row& B_f, const Draws& draws) {
  const Ring& ring = params.ring();
  const Trapdoor& trapdoor = master.trapdoor;
  require(pub.A == trapdoor.A(), "the master key and the public key come from different setups");
  require(B_f.size() == params.m(), "B_f must have m elements");
  const auto elements = [&](const Preimage& x) {
    return parallel_map(draws.threads(), x.size(), [&](size_t j) { return ring.element(x[j]); });
  };
  Preimage drawn(params.m());
  draws.each(drawn.size(), [&](size_t j, Rng& stream) {
    drawn[j] = params.preimages().sample(ring.n(), stream);
  });
  Row alpha_B = elements(drawn);
  const Poly t = pub.beta - draws.sum(B_f.size(), [&](Part part) {
    return dot(std::span(B_f).subspan(part.first, part.size),
               std::span(alpha_B).subspan(part.first, part.size));
  });
  return {elements(trapdoor.preimage(params, t, trapdoor.perturb(params, draws), draws)),
          std::move(alpha_B)};
}

}  // namespace

Coins::Coins(Poly s, Rng& rng) : s(std::move(s)), noise(random_key(rng)) {}

Coins::Coins(const Params& params, Rng& rng) : Coins(sample_uniform(params.ring(), rng), rng) {}

// Algorithm 3.
KeyPair setup(const Params& params, Rng& rng) {
  Trapdoor trapdoor = Trapdoor::generate(params, rng);
  PublicKey pub{trapdoor.A(), sample_uniform(params.ring(), rng), random_key(rng)};
  return {{std::move(trapdoor)}, std::move(pub)};
}

PlainRow public_row(const Context& context, size_t i) {
  return parallel_map(context.threads, context.params.m(), [&](size_t j) {
    return seeded_element(context.params.shape(), context.pub.seed, i, j);
  });
}

Row transformed(const Context& context, const PlainRow& row) {
  return parallel_map(context.threads, row.size(),
                      [&](size_t j) { return context.params.ring().element(row[j]); });
}

// Algorithm 4.
Ciphertext encrypt(const Context& context, const Attributes& x, const Message& mu, Rows& C,
                   const Coins& coins, Rng& rng) {
  const auto& [params, pub, machine, threads] = context;
  require(machine.shape() == params.shape(), "the machine was made for other parameters");
  require(x.size() == params.attributes(), "there must be one value for each attribute");
  const Ring& ring = params.ring();
  Ciphertext c{x, pub.A, dual_regev::hide(params, pub.beta, coins.s, mu, rng)};
  parallel_for(threads, c.C_A.size(), [&](size_t j, size_t) {
    Rng stream(coins.noise, j);  // The machine's index 0.
    c.C_A[j] = dual_regev::mask(context.params, {c.C_A[j]}, coins.s, stream)[0];
  });

  machine.use_secret(ring.coefficients(coins.s), coins.noise);
  Outbox outbox(machine, C, threads);
  for (size_t i = 0; i <= x.size(); ++i) {
    const auto row = machine.expand(pub.seed, i, i == 0 || x[i - 1]);  // x_i G + B_i
    outbox.send(i, machine.mask(row, i + 1, draw_signs(params, rng)));
  }
  outbox.flush();
  return c;
}

Ciphertext encrypt(const Context& context, const Attributes& x, const Message& mu, Rows& C,
                   Rng& rng) {
  return encrypt(context, x, mu, C, Coins(context.params, rng), rng);
}

SecretKey keygen(const Context& context, const MasterKey& master, const Row& B_f, Rng& rng) {
  return solve_for_key(context.params, master, context.pub, B_f, Draws(rng, context.threads));
}

SecretKey keygen(const Params& params, const MasterKey& master, const PublicKey& pub,
                 const Row& B_f, Rng& rng) {
  return solve_for_key(params, master, pub, B_f, Draws(rng));
}

// Eq. 1.
Poly phase(const SecretKey& key, const Ciphertext& c, const Row& C_f) {
  return c.c1 - dot(key.alpha_A, c.C_A).add_dot(key.alpha_B, C_f);
}

// Section V-E.
std::optional<Message> decrypt(const SecretKey& key, const Circuit& f, const Ciphertext& c,
                               const Row& C_f) {
  if (f.evaluate(c.x).back()) return std::nullopt;
  return dual_regev::decode(phase(key, c, C_f));
}

}  // namespace abebench::kpabe
