// The CUDA back end, on the first device. Everything here throws Unavailable if there is none, or
// if it cannot hold the parameters, and std::runtime_error if a CUDA call fails.
#pragma once

#include <memory>
#include <string>

#include "abebench/core/aes.h"
#include "abebench/rows/machine.h"

namespace abebench::cuda {

std::string device_name();

struct DeviceFacts {
  std::string name;
  int cuda_version;  // The newest that the NVIDIA driver supports, as 1000 major + 10 minor.
  int core_mhz, memory_mhz;  // The peak rates.
};
DeviceFacts device_facts();

// Its device memory is the rows that are alive, a few spare ones, and the work of one gate. The
// threads copy rows to and from pinned memory.
std::unique_ptr<RowMachine> row_machine(RowShape shape, size_t threads = 1);

// Transforms of many polynomials at once, each n words below a prime of up to 62 bits. The slots
// are in the order of the CPU's. Each method gives the time of its kernels, without the transfers.
class Transformer {
 public:
  virtual ~Transformer() = default;
  virtual double forward(std::span<uint64_t> data) = 0;
  virtual double inverse(std::span<uint64_t> data) = 0;
  // a = a b, on coefficients.
  virtual double multiply(std::span<uint64_t> a, std::span<const uint64_t> b) = 0;
};

std::unique_ptr<Transformer> transformer(const RingSpec& spec);

class DeviceCtr : public Ctr {
 public:
  // The time of the kernels in the last call of apply(), without the transfers.
  virtual double kernel_ns() const = 0;
};

// The cipher streams data in pieces, and holds at most four on the device. This is the usual size.
// Transfers and kernels overlap only for data in memory from Ctr::allocate(), which is pinned.
constexpr size_t kCtrPieceBytes = 2 << 20;
std::unique_ptr<DeviceCtr> ctr(const AesBlock& key, size_t piece_bytes);

}  // namespace abebench::cuda
