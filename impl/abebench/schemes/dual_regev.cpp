#include "abebench/schemes/dual_regev.h"

#include "abebench/core/error.h"

namespace abebench::dual_regev {

Row mask(const TrapdoorParams& params, const Row& row, const Poly& s, Rng& rng) {
  const Ring& ring = params.ring();
  Row masked;
  masked.reserve(row.size());
  for (const Poly& a : row) {
    masked.push_back(ring.element(params.errors().sample(ring.n(), rng)));
    masked.back().add_product(a, s);
  }
  return masked;
}

// Computes beta s + e + mu ceil(q / 2). ceil(q / 2) is the inverse of 2, so e + mu ceil(q / 2) is
// (2 e + mu) / 2: one transform, not two.
Poly hide(const TrapdoorParams& params, const Poly& beta, const Poly& s, const Message& mu,
          Rng& rng) {
  const Ring& ring = params.ring();
  require(ring.holds(mu, 2), "a message must be n bits");
  Poly c1 = ring.element(2, params.errors().sample(ring.n(), rng), mu) * params.half();
  c1.add_product(beta, s);
  return c1;
}

// Rounds each coefficient t to a bit. 2 t wraps around the odd q, and so turns odd, exactly when t
// is further than q / 4 from zero.
Message decode(Poly phase) {
  const Ring& ring = phase.ring();
  phase += phase;
  return ring.centred_mod(std::move(phase), 2);
}

void write_key(const TrapdoorParams& params, const Row& omega, Writer& out) {
  Preimage blocks;
  for (const Poly& block : omega) blocks.push_back(params.ring().centred(block));
  write_preimage(params, blocks, out);
}

Row read_key(const TrapdoorParams& params, Reader& in) {
  return params.ring().elements(read_preimage(params, in));
}

void write_row(const TrapdoorParams& params, const Row& row, Writer& out) {
  require(row.size() == params.m(), "a row must have m elements");
  out.elements(row);
}

Row read_row(const TrapdoorParams& params, Reader& in) { return in.elements(params.m()); }

}  // namespace abebench::dual_regev
