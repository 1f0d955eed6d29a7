// Stubs for a build without CUDA. Each throws Unavailable.
#include <filesystem>

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"

namespace abebench::cuda {
namespace {

[[noreturn]] void refuse() {
  std::error_code ignored;
  const bool gpu = std::filesystem::exists("/dev/nvidiactl", ignored) ||
                   std::filesystem::exists("/dev/dxg", ignored);  // WSL's.
  throw Unavailable(gpu ? "this driver was built without CUDA; see `abebench doctor`"
                        : "no CUDA device");
}

}  // namespace

std::string device_name() { refuse(); }
DeviceFacts device_facts() { refuse(); }
std::unique_ptr<RowMachine> row_machine(RowShape, size_t) { refuse(); }
std::unique_ptr<Transformer> transformer(const RingSpec&) { refuse(); }
std::unique_ptr<DeviceCtr> ctr(const AesBlock&, size_t) { refuse(); }

}  // namespace abebench::cuda
