// The IFMA back end in plain C++, so that any CPU tests its formulas, and Valgrind can run them.
#define ABEBENCH_PLAIN_LANES
#include "abebench/pairing/ifma/methods.h"

namespace abebench::pairing {

const Groups& plain_lane_groups(Curve curve) {
  return engine<Backend::avx512, PortableWords, plain_lanes::Methods>(curve);
}

}  // namespace abebench::pairing
