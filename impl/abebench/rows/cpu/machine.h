// The row machine of the CPU back ends.
//
// A product of digits with a wide element is taken over the integers, in double precision: the
// element is cut into balanced limbs, and each limb's product is rounded. So it is the same for a
// prime and a composite q, and needs no transform modulo either.
//
// The limbs' width is chosen so that, for random inputs, a sum has a root mean square of at most
// 2^45.5. Its floating-point error then has a deviation of about 2^-5, and must reach 1/2 to round
// wrongly. Every sum is also checked to lie within 1/4 of an integer. If one does not, as with
// inputs far from random, the product is redone with narrower limbs; the running time shows that.
#pragma once

#include "abebench/core/backend.h"
#include "abebench/rows/machine.h"

namespace abebench {

// Throws Unavailable for a back end that this CPU lacks.
std::unique_ptr<RowMachine> cpu_machine(RowShape shape, Backend backend = best_backend(),
                                        size_t threads = 1);

}  // namespace abebench
