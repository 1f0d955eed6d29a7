// abebench-ifma-secrets CHECK is for the real IFMA instructions, which Valgrind lacks. Clang builds
// it with MemorySanitizer, which cannot see into assembly, so the words are the portable ones.
#include <cstdlib>

#include "abebench/pairing/ifma/methods.h"
#include "poison.h"

// Only secrets may be poisoned: OpenSSL and the C++ library do not mark what they write.
extern "C" void __sanitizer_malloc_hook(void* block, size_t size) {
  abebench::unpoison(block, size);
}

namespace abebench {

void reveal_bytes(void* bytes, size_t size) { unpoison(bytes, size); }

namespace pairing {

const Groups& ifma_groups(Curve curve) {
  return engine<Backend::avx512, PortableWords, ifma::Methods>(curve);
}
const Groups& x86_groups(Curve) { std::abort(); }
const Groups& portable_groups(Curve) { std::abort(); }

}  // namespace pairing
}  // namespace abebench

int main(int count, char** words) {
  using namespace abebench;
  expect(count == 2, "usage: abebench-ifma-secrets CHECK");
  for (const auto curve : pairing::kCurves) check_library(words[1], pairing::ifma_groups(curve));
}
