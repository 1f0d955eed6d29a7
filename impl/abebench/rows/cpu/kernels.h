// What a vector back end provides to the CPU's row machine. Arrays are 64-byte aligned.
#pragma once

#include <memory>
#include <span>

#include "abebench/core/backend.h"
#include "abebench/rows/digits.h"

namespace abebench {

// A view of one spectrum (a transformed polynomial) among several that are interleaved block by
// block, so that their products stream through the cache. A block is kBlockValues doubles, and
// block i of this spectrum is at data + i * stride.
struct Blocks {
  static constexpr size_t kBlockValues = 16 * 2;

  double* data;
  size_t stride;
};

// The terms that join() adds up into one element modulo q: limbs, addends and noise.
struct Joining {
  struct Addend {
    int factor;
    const Coeffs* element;
  };

  // factor times the sum of limb l times 2^(l width). Limb l is n doubles, at limbs + l stride.
  const double* limbs;
  size_t count, stride;
  int width, factor;
  std::span<const Addend> addends;
  const int64_t* noise;  // May be null.
};

class RowKernels {
 public:
  virtual ~RowKernels() = default;

  // The blocks in a spectrum.
  virtual size_t blocks() const = 0;

  // Writes the planes of `plus` and then of `minus` (see rows/digits.h) for the NAF. Other digits
  // have a constant pad, so only y + pad is written, with bit 31 set where that is `plus`.
  virtual void recode(uint32_t* out, const Coeffs& in, const Recoding& recoding) const = 0;
  // The spectrum of digit h. `scratch` has n doubles.
  virtual void transform_digit(Blocks out, const uint32_t* recoded, const Recoding& recoding, int h,
                               double* scratch) const = 0;
  // For each block: sums[c][l] = the sum over h of digits[c][h] limbs[h][l], added to what is there
  // unless `fresh`. Each array is dense in the order of its indices, after that of the block.
  struct Product {
    size_t columns, digits, limbs;
    bool fresh;
  };
  virtual void multiply(double* sums, const double* digits, const double* limbs,
                        Product shape) const = 0;
  virtual void untransform(double* out, Blocks in) const = 0;
  // Returns false if a limb is not within 1/4 of an integer below 2^50: then rounding may have
  // failed.
  virtual bool join(Coeffs& out, const Joining& parts, const Limbs& q) const = 0;
};

ABEBENCH_DECLARE_KERNEL(std::unique_ptr<RowKernels> row_kernels(size_t n))

}  // namespace abebench
