// The scalars and the elements of the pairing groups as Python holds them.
#pragma once

#include "bind.h"
#include "pending.h"

namespace abebench::python {

template <size_t K>
struct Member {
  Link<K> node;
};

using InG1 = Member<kG1Width>;
using InG2 = Member<kG2Width>;
using InGt = Member<kGtWidth>;

// Any integer, reduced modulo the order of the groups.
Scalar to_scalar(Curve curve, const nb::int_& number);
inline InZr from_int(Curve curve, const nb::int_& number) {
  return InZr(to_scalar(curve, number), true);
}
nb::int_ order_of(Curve curve);

}  // namespace abebench::python
