#include "abebench/pairing/engine.h"

namespace abebench::pairing {

const Groups& portable_groups(Curve curve) {
  return engine<Arithmetic<PortableWords, Bn254::kP>, Arithmetic<PortableWords, Bls12381::kP>,
                Backend::portable>(curve);
}

}  // namespace abebench::pairing
