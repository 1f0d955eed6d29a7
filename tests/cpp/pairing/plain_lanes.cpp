// The IFMA back end in plain C++, so that any CPU tests its formulas, and Valgrind can run them.
#define ABEBENCH_PLAIN_LANES
#include "abebench/pairing/ifma/methods.h"

namespace abebench::pairing {

const Groups& plain_lane_groups(Curve curve) {
  return engine<Arithmetic<PortableWords, Bn254::kP>, Arithmetic<PortableWords, Bls12381::kP>,
                Backend::avx512, plain_lanes::Methods>(curve);
}

}  // namespace abebench::pairing
