// Uniform sampling by rejection. The running time shows only the rejected draws.
#pragma once

#include "abebench/core/rng.h"
#include "abebench/ring/ring.h"

namespace abebench {

// n values in [0, bound).
Coeffs sample_coefficients(size_t n, const BigInt& bound, Rng& rng);

// Draws the transform's slots, which are uniform exactly when the coefficients are.
Poly sample_uniform(const Ring& ring, Rng& rng);
std::vector<Poly> sample_uniform(const Ring& ring, size_t count, Rng& rng);

// As sample_uniform, but with no rejection, so that its time tells nothing of the stream. A slot is
// floor(x p / 2^w), for a random x of w bits, which are at least 30 more than its prime p has. Each
// value then has its uniform probability to within a factor of 1 +- 2^-30.
Poly sample_scaled(const Ring& ring, Rng& rng);

// A random oracle. The message's hash keys a stream, from which the coefficients are drawn modulo
// each prime in turn. docs/formats.md has the details, which stored signatures and keys rely on.
Poly hash_to_ring(const Ring& ring, std::string_view domain, Parts message);

// n values in [0, bound). In: 1 <= bound <= 2^32.
SmallPoly sample_below(size_t n, uint64_t bound, Rng& rng);

}  // namespace abebench
