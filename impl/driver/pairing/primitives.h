// The pairing library's primitives as a scheme, and what the schemes on it share.
#pragma once

#include "abebench/pairing/groups.h"
#include "driver/report.h"

namespace abebench::driver {

// From `curve` and the back end. It sets the job's back end to the one that runs.
const pairing::Groups& groups_for(Job& job);

// [x, y], with a coordinate in Fp2 as [x0, x1]; or the 12 coefficients of an element of GT.
Json to_json(const pairing::G1& p);
Json to_json(const pairing::G2& q);
Json to_json(const pairing::Gt& g);
Json to_json(const pairing::Scalar& k);

Json measure_pairing(Job& job, const pairing::Groups& groups);
void pairing_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
