#include "abebench/pairing/ifma/methods.h"
#include "abebench/pairing/x86/words.h"

namespace abebench::pairing {

const Groups& ifma_groups(Curve curve) {
  return engine<Backend::avx512, X86Words, ifma::Methods>(curve);
}

}  // namespace abebench::pairing
