// Groups whose elements are their own logarithms, for the audit. They are no cryptography.
#pragma once

#include "abebench/pairing/groups.h"

namespace abebench::python {

// They live as long as the program. An element's encoding is that of its logarithm. They have no
// hashes to the groups, because the audit wants new ones for each trial.
const pairing::Groups& logarithms_of(pairing::Curve curve);

}  // namespace abebench::python
