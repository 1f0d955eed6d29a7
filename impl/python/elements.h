// The elements of the pairing groups as Python holds them. A scalar is held as it is.
#pragma once

#include "abebench/pairing/groups.h"
#include "bind.h"

namespace abebench::python {

using pairing::Curve, pairing::Groups, pairing::Scalar;

template <size_t K>
struct Member {
  const Groups* groups;
  pairing::Element<K> value;
  pairing::Fixed<K> table = {};  // From initPP().
};

using InG1 = Member<pairing::kG1Width>;
using InG2 = Member<pairing::kG2Width>;
using InGt = Member<pairing::kGtWidth>;

// Any integer, reduced modulo the order of the groups.
Scalar to_scalar(Curve curve, const nb::int_& number);
nb::int_ order_of(Curve curve);

}  // namespace abebench::python
