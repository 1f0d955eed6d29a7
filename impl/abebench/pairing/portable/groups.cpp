#include "abebench/pairing/engine.h"

namespace abebench::pairing {

const Groups& portable_groups(Curve curve) {
  return engine<Backend::portable, PortableWords>(curve);
}

}  // namespace abebench::pairing
