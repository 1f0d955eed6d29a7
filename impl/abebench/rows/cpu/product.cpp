#include "abebench/rows/cpu/product.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>

#include "abebench/core/error.h"

namespace abebench::cpu {
namespace {

constexpr size_t kBlock = Blocks::kBlockValues;

// Grows a buffer to at least `size`. Growing loses its contents.
template <class T>
T* at_least(Buffer<T>& buffer, size_t size) {
  if (buffer.size() < size) {
    buffer = Buffer<T>(size);
    // A spectrum's blocks lie pages apart, so huge pages save many TLB misses. Failure is harmless.
    const uintptr_t page = getpagesize(), start = reinterpret_cast<uintptr_t>(buffer.data());
    madvise(reinterpret_cast<void*>(start / page * page), size * sizeof(T), MADV_HUGEPAGE);
  }
  return buffer.data();
}

// Balanced digits and limbs each have a deviation of their range over sqrt(12).
int widest_limb(size_t n, const Recoding& digits) {
  const double digit_bits = digits.window - std::log2(digits.centres ? 12 : 3) / 2;
  return std::min<int>(kSumBits - digit_bits - std::log2(n * digits.count / 12.0) / 2, kLimbBits);
}

}  // namespace

RealPoly SpectraPool::take(size_t size) {
  RealPoly spectra;
  if (const std::lock_guard lock(mutex_); !spare_.empty()) {
    spectra = std::move(spare_.back());
    spare_.pop_back();
  }
  at_least(spectra, size);
  return spectra;
}

void SpectraPool::give(RealPoly spectra) {
  const std::lock_guard lock(mutex_);
  if (spectra.size() > 0) spare_.push_back(std::move(spectra));
}

Product::Product(const RingSpec& spec, const RowKernels& kernels, const Recoding& digits,
                 SpectraPool& pool, SharedRow left, std::vector<Operand> operands, Noise noise)
    : spec_(spec),
      kernels_(kernels),
      digits_(digits),
      pool_(pool),
      left_(std::move(left)),
      operands_(std::move(operands)),
      noise_(std::move(noise)),
      limbs_(limbs_of(widest_limb(spec.n(), digits))) {}

Product::~Product() { pool_.give(std::move(spectra_)); }

Recoding Product::limbs_of(int most_bits) const {
  const int width = parts_of(spec_.k(), parts_of(spec_.k(), most_bits));
  return {spec_.q(), width, Digits::balanced};
}

size_t Product::spectra_size(const Recoding& limbs) const {
  return digits_.count * operands_.size() * limbs.count * kBlock * kernels_.blocks();
}

double Product::element_cost() const { return operands_.size() * (limbs_.planes + limbs_.count); }

double Product::column_cost() const {
  return digits_.planes + digits_.count * (1 + operands_.size() * limbs_.count) + element_cost();
}

void Product::transform_operands(Part elements, Workspace& space) {
  std::call_once(has_spectra_, [this] { spectra_ = pool_.take(spectra_size(limbs_)); });
  transform(elements, limbs_, spectra_.data(), space);
}

void Product::compute(Part columns, Workspace& space) const {
  multiply(columns, limbs_.count * operands_.size(), spectra_.data(), space);
  if (join(columns, limbs_, space)) return;
  for (int most = limbs_.window * 3 / 4; most >= 2; most = most * 3 / 4) {
    const Recoding limbs = limbs_of(most);
    RealPoly spectra(spectra_size(limbs));
    transform(Part(digits_.count, 1, 0), limbs, spectra.data(), space);
    multiply(columns, limbs.count * operands_.size(), spectra.data(), space);
    if (join(columns, limbs, space)) return;
  }
  throw InvalidArgument("these rows cannot be multiplied exactly: is a coefficient past q?");
}

// Transforms the operands' limbs into `spectra`, as [run of digits][block][digit][operand][limb].
void Product::transform(Part elements, const Recoding& limbs, double* spectra,
                        Workspace& space) const {
  const size_t n = spec_.n(), digits = digits_.count, runs = parts_of(digits, kTileDigits);
  const size_t row = limbs.count * operands_.size() * kBlock, blocks = kernels_.blocks();
  uint32_t* recoded = at_least(space.recoded, 2 * limbs.recoded_planes * n);
  for (size_t h = elements.first; h < elements.first + elements.size; ++h) {
    const Part run(digits, runs, ((h + 1) * runs - 1) / digits);
    Blocks out{spectra + (run.first * blocks + h - run.first) * row, run.size * row};
    for (const Operand& operand : operands_) {
      kernels_.recode(recoded, (*operand.right)[h], limbs);
      for (int l = 0; l < limbs.count; ++l, out.data += kBlock)
        kernels_.transform_digit(out, recoded, limbs, l, at_least(space.scratch, n));
    }
  }
}

// Leaves the tile's products in space.sums, as [block][column][operand][limb].
void Product::multiply(Part columns, size_t limbs, const double* spectra, Workspace& space) const {
  const size_t blocks = kernels_.blocks(), words = 2 * digits_.recoded_planes * spec_.n();
  uint32_t* recoded = at_least(space.recoded, columns.size * words);
  double* sums = at_least(space.sums, blocks * columns.size * limbs * kBlock);
  double* scratch = at_least(space.scratch, spec_.n());
  for (size_t index = 0, runs = parts_of(digits_.count, kTileDigits); index < runs; ++index) {
    const Part run(digits_.count, runs, index);
    const size_t stride = columns.size * run.size * kBlock;
    double* digits = at_least(space.digits, blocks * stride);
    for (size_t c = 0; c < columns.size; ++c) {
      // With one run, every column can use the same place, which then stays in the cache.
      uint32_t* column = recoded + (runs > 1 ? c * words : 0);
      if (index == 0) kernels_.recode(column, (*left_)[columns.first + c], digits_);
      for (size_t h = 0; h < run.size; ++h) {
        kernels_.transform_digit({digits + (c * run.size + h) * kBlock, stride}, column, digits_,
                                 run.first + h, scratch);
      }
    }
    kernels_.multiply(sums, digits, spectra + run.first * blocks * limbs * kBlock,
                      {columns.size, run.size, limbs, index == 0});
  }
}

bool Product::join(Part columns, const Recoding& limbs, Workspace& space) const {
  const size_t n = spec_.n(), count = limbs.count;
  double* scratch = at_least(space.scratch, count * n);
  Blocks sums{space.sums.data(), columns.size * operands_.size() * count * kBlock};
  for (size_t c = columns.first; c < columns.first + columns.size; ++c) {
    const SmallPoly noise = noise_ ? noise_(c) : SmallPoly();
    for (const Operand& operand : operands_) {
      for (size_t l = 0; l < count; ++l, sums.data += kBlock)
        kernels_.untransform(scratch + l * n, sums);
      std::vector<Joining::Addend> addends;
      for (const auto& [factor, row] : operand.addends) addends.push_back({factor, &(*row)[c]});
      // A Recoding gives the limbs of -right, so the factor is negated.
      const Joining parts{scratch, count, n, limbs.window, -operand.factor, addends, noise.data()};
      Coeffs& out = (*operand.out)[c] = Coeffs(n, spec_.k());
      if (!kernels_.join(out, parts, limbs.q)) return false;
    }
  }
  return true;
}

}  // namespace abebench::cpu
