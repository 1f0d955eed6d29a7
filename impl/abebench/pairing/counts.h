// Counts the field operations in the extension fields and the pairing, by running them over a field
// type that keeps a tally.
#pragma once

#include <map>
#include <string>

#include "abebench/pairing/scalar.h"

namespace abebench::pairing {

// Counts by kind, in Fp2 and again in Fp, as the NEON paper gives its costs. In both, an addition
// of unreduced, double-width values counts as two.
//
// In Fp2: mul, sqr and their unreduced forms mul_e and sqr_e; red (reductions), xi (products with
// xi), add, inv; and fp_mul, for the products with an element of Fp.
// In Fp alone: base_mul (unreduced products), base_red, base_add and base_inv.
using Counts = std::map<std::string, int64_t>;

// By operation, such as "fp12_mul" or "pairing". Every kind is present in each.
std::map<std::string, Counts> count_operations(Curve curve);

}  // namespace abebench::pairing
