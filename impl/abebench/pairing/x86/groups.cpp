#include "abebench/pairing/engine.h"
#include "abebench/pairing/x86/kernels.h"

namespace abebench::pairing {

const Groups& x86_groups(Curve curve) {
  return engine<X86Arithmetic<Bn254>, X86Arithmetic<Bls12381>, Backend::avx2>(curve);
}

template <class C>
static const Groups& with_ifma() {
  static const Engine<C, X86Arithmetic<C>> groups(Backend::avx512, ifma_kernels<C>());
  return groups;
}

const Groups& ifma_groups(Curve curve) {
  return curve == Curve::bn254 ? with_ifma<Bn254>() : with_ifma<Bls12381>();
}

}  // namespace abebench::pairing
