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

// G = (1, b, b^2, ..., 0, 0) touches only the constant coefficients.
void add_gadget(const Params& params, PlainRow& row) {
  for (size_t j = 0; j < params.gadget().size(); ++j) {
    const Limbs sum((row[j][0] + (BigInt(1) << j * params.shape().window)) % params.ring().q());
    for (size_t plane = 0; plane < row[j].planes(); ++plane) row[j].plane(plane)[0] = sum[plane];
  }
}

// S_i, or nothing for independent noise.
std::vector<int8_t> draw_signs(const Params& params, Rng& rng) {
  std::vector<int8_t> signs(params.noise() == Noise::paper ? params.m() * params.m() : 0);
  rng.fill(std::as_writable_bytes(std::span(signs)));
  for (int8_t& sign : signs) sign = (sign & 2) - 1;
  return signs;
}

}  // namespace

Coins::Coins(const Params& params, Rng& rng)
    : s(sample_uniform(params.ring(), rng)), noise(random_key(rng)) {}

// Algorithm 3.
KeyPair setup(const Params& params, Rng& rng) {
  Trapdoor trapdoor = Trapdoor::generate(params, rng);
  PublicKey pub{trapdoor.A(), sample_uniform(params.ring(), rng), random_key(rng)};
  return {{std::move(trapdoor)}, std::move(pub)};
}

PlainRow public_row(const Context& context, size_t i) {
  const Ring& ring = context.params.ring();
  PlainRow row(context.params.m(), Coeffs(0, 0));
  parallel_for(context.threads, row.size(), [&](size_t j, size_t) {
    Rng stream(context.pub.seed, i * row.size() + j);
    row[j] = sample_coefficients(ring.n(), ring.q(), stream);
  });
  return row;
}

Row transformed(const Context& context, const PlainRow& row) {
  Row elements(row.size(), context.params.half());
  parallel_for(context.threads, row.size(),
               [&](size_t j, size_t) { elements[j] = context.params.ring().element(row[j]); });
  return elements;
}

// Algorithm 4. Each row is fetched only after the next is under way, which keeps a device busy.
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
  RowMachine::Slot pending;
  for (size_t i = 0; i <= x.size(); ++i) {
    auto row = std::make_shared<PlainRow>(public_row(context, i));
    if (i == 0 || x[i - 1]) add_gadget(params, *row);
    const auto done =
        std::exchange(pending, machine.mask(machine.hold(row), i + 1, draw_signs(params, rng)));
    if (done) C.put(i - 1, machine.fetch(done));
  }
  C.put(x.size(), machine.fetch(pending));
  return c;
}

Ciphertext encrypt(const Context& context, const Attributes& x, const Message& mu, Rows& C,
                   Rng& rng) {
  return encrypt(context, x, mu, C, Coins(context.params, rng), rng);
}

// Algorithm 5.
SecretKey keygen(const Params& params, const MasterKey& master, const PublicKey& pub,
                 const Row& B_f, Rng& rng) {
  const Ring& ring = params.ring();
  const Trapdoor& trapdoor = master.trapdoor;
  require(pub.A == trapdoor.A(), "the master key and the public key come from different setups");
  Row alpha_B;
  while (alpha_B.size() < params.m())
    alpha_B.push_back(ring.element(params.preimages().sample(ring.n(), rng)));
  const Poly t = pub.beta - dot(B_f, alpha_B);
  return {ring.elements(trapdoor.preimage(params, t, trapdoor.perturb(params, rng), rng)),
          std::move(alpha_B)};
}

Poly phase(const SecretKey& key, const Ciphertext& c, const Row& C_f) {
  return c.c1 - dot(key.alpha_A, c.C_A).add_dot(key.alpha_B, C_f);
}

std::optional<Message> decrypt(const SecretKey& key, const Circuit& f, const Ciphertext& c,
                               const Row& C_f) {
  if (f.evaluate(c.x).back()) return std::nullopt;
  return dual_regev::decode(phase(key, c, C_f));
}

}  // namespace abebench::kpabe
