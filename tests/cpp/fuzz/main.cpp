// libFuzzer's two entry points.
#include "fuzz.h"

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  abebench::fuzz::set_up();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, size_t size) {
  abebench::fuzz::try_input({data, data + size});
  return 0;
}
