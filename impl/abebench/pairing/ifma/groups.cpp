#include "abebench/pairing/ifma/methods.h"
#include "abebench/pairing/x86/words.h"

namespace abebench::pairing {

const Groups& ifma_groups(Curve curve) {
  return engine<Arithmetic<X86Words, Bn254::kP>, Arithmetic<X86Words, Bls12381::kP>,
                Backend::avx512, ifma::Methods>(curve);
}

}  // namespace abebench::pairing
