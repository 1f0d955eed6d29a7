#include "abebench/pairing/engine.h"
#include "abebench/pairing/x86/words.h"

namespace abebench::pairing {

const Groups& x86_groups(Curve curve) {
  return engine<Arithmetic<X86Words, Bn254::kP>, Arithmetic<X86Words, Bls12381::kP>, Backend::avx2>(
      curve);
}

}  // namespace abebench::pairing
