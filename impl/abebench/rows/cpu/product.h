// One product of rows with digits on the CPU, in steps that threads can share.
//
// A product of digits with a wide element is taken over the integers, in double precision: the
// element is cut into balanced limbs, and each limb's product is rounded. So it is the same for a
// prime and a composite q, and needs no transform modulo either.
//
// The limbs' width is chosen so that, for random inputs, a sum has a root mean square of at most
// 2^45.5. Its floating-point error then has a deviation of about 2^-5, and must reach 1/2 to round
// wrongly. Every sum is also checked to lie within 1/4 of an integer. If one does not, as with
// inputs far from random, its tile is redone with narrower limbs; the running time shows that.
#pragma once

#include <mutex>

#include "abebench/rows/cpu/kernels.h"
#include "abebench/rows/machine.h"

namespace abebench::cpu {

// log2 of the root mean square that a sum of products may have.
constexpr double kSumBits = 45.5;

// One thread's memory, which products reuse.
struct Workspace {
  Buffer<uint32_t> recoded;
  RealPoly digits, sums, scratch;
};

// Memory for the operands' spectra, which goes from a finished product to a later one.
class SpectraPool {
 public:
  RealPoly take(size_t size);
  void give(RealPoly spectra);

 private:
  std::mutex mutex_;
  std::vector<RealPoly> spare_;
};

// out[c] = factor * (the digits of -left[c]) . right + the addends' column c + noise(c)
struct Operand {
  int factor;
  SharedRow right;
  std::vector<std::pair<int, SharedRow>> addends;
  std::shared_ptr<PlainRow> out;
};

class Product {
 public:
  using Noise = std::function<SmallPoly(size_t column)>;  // It may be empty.

  // Work is cut into tiles of this many columns and digits, so that a tile's spectra are still in
  // the cache when they are multiplied.
  static constexpr size_t kTileColumns = 8, kTileDigits = 16;

  // The first four must outlive it. No row is read before the step that needs it.
  Product(const RingSpec& spec, const RowKernels& kernels, const Recoding& digits,
          SpectraPool& pool, SharedRow left, std::vector<Operand> operands, Noise noise);
  ~Product();

  // The first step, for each element of the right operands that a digit multiplies.
  void transform_operands(Part elements, Workspace& space);
  // The second, for each column. Throws InvalidArgument if no limbs make it exact.
  void compute(Part columns, Workspace& space) const;

  // Of each step, for one element or column, as RowMachine::take_count() counts.
  double element_cost() const;
  double column_cost() const;

 private:
  Recoding limbs_of(int most_bits) const;
  size_t spectra_size(const Recoding& limbs) const;
  void transform(Part elements, const Recoding& limbs, double* spectra, Workspace& space) const;
  void multiply(Part columns, size_t limbs, const double* spectra, Workspace& space) const;
  bool join(Part columns, const Recoding& limbs, Workspace& space) const;

  const RingSpec& spec_;
  const RowKernels& kernels_;
  const Recoding& digits_;
  SpectraPool& pool_;
  SharedRow left_;
  std::vector<Operand> operands_;
  Noise noise_;
  Recoding limbs_;
  std::once_flag has_spectra_;
  RealPoly spectra_;
};

constexpr size_t parts_of(size_t total, size_t most) { return (total + most - 1) / most; }

}  // namespace abebench::cpu
