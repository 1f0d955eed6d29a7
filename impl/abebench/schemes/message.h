#pragma once

#include "abebench/ring/coeffs.h"

namespace abebench {

// What a lattice scheme encrypts: n values below its plaintext modulus.
using Message = SmallPoly;

}  // namespace abebench
