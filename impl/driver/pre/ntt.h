// The measure and vectors tasks of the bare transform.
#pragma once

#include "driver/protocol/job.h"

namespace abebench::driver {

Json measure_ntt(Job& job);
void ntt_vectors(Job& job, const Emit& emit);

// Compares 8 coefficients of `product` with their schoolbook sums over a and b.
bool is_product(const Poly& product, const Coeffs& a, const Coeffs& b, Rng& rng);

}  // namespace abebench::driver
