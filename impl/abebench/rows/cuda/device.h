// The CUDA back end, on the first device. Everything here throws Unavailable if there is none, or
// if it cannot hold the parameters, and std::runtime_error if a CUDA call fails.
#pragma once

#include <memory>
#include <string>

#include "abebench/core/aes.h"
#include "abebench/rows/machine.h"

namespace abebench::cuda {

std::string device_name();

// Its device memory is the rows that are alive, a few spare ones, and the work of one gate.
std::unique_ptr<RowMachine> row_machine(RowShape shape);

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

// The cipher streams data in pieces, and holds at most three on the device. This is the usual size.
constexpr size_t kCtrPieceBytes = 2 << 20;
std::unique_ptr<DeviceCtr> ctr(const AesBlock& key, size_t piece_bytes);

}  // namespace abebench::cuda
