// What the tower and the pairing cost, found by running them over a field type that counts.
#pragma once

#include <map>
#include <string>

#include "abebench/pairing/scalar.h"

namespace abebench::pairing {

// In the paper's two accounts. In both, an addition at double width counts as two.
//
// In Fp2: mul, sqr and their unreduced forms mul_e and sqr_e; red, xi, add, inv; and fp_mul, for
// the products with an element of Fp.
// In Fp alone: base_mul, of integers; base_red, base_add and base_inv.
using Counts = std::map<std::string, int64_t>;

// By operation, such as "fp12_mul" or "pairing". Every kind is present in each.
std::map<std::string, Counts> count_operations(Curve curve);

}  // namespace abebench::pairing
