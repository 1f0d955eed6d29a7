#include "abebench/pairing/engine.h"
#include "abebench/pairing/x86/words.h"

namespace abebench::pairing {

const Groups& x86_groups(Curve curve) { return engine<Backend::avx2, X86Words>(curve); }

}  // namespace abebench::pairing
