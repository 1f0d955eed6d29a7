// Products of wide polynomials with small ones, through the complex transform. The results are
// rounded to exact integers, so here the back ends are free to fuse operations.
#include <algorithm>
#include <cmath>

#include "abebench/ring/simd/complex_field.h"
#include "abebench/ring/simd/transform.h"
#include "abebench/rows/cpu/kernels.h"
#include "abebench/rows/cpu/simd/limbs.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {
namespace {

constexpr size_t kLine = 64 / sizeof(double);

// Prefetches an array's next block in `steps` equal steps while this one is worked on. The CPU's
// own prefetcher would not, because the reads within a block jump about.
class Lookahead {
 public:
  Lookahead(const double* data, size_t block, size_t steps)
      : data_(data), next_(block), lines_((block / kLine + steps - 1) / steps) {}

  HWY_INLINE void step() {
    for (size_t i = 0; i < lines_; ++i, next_ += kLine) prefetch(data_, next_);
  }

 private:
  const double* data_;
  size_t next_, lines_;
};

template <class D, int kLevels, size_t kBlockSlots, size_t kBatch>
class Kernels final : public RowKernels {
  using F = ComplexField<D, true>;
  using V = typename F::V;
  static constexpr size_t kBlock = Blocks::kBlockValues, kHalf = kBlock / 2;

 public:
  explicit Kernels(size_t n) : n_(n), transform_(F(), complex_twiddles(n), F::encode) {}

  size_t blocks() const override { return n_ / 2 / kBlockSlots; }

  void recode(uint32_t* out, const Coeffs& in, const Recoding& recoding) const override {
    recode_limbs<kBatch>(out, in, recoding);
  }

  void transform_digit(Blocks out, const uint32_t* recoded, const Recoding& recoding, int h,
                       double* scratch) const override {
    read_digit(scratch, recoded, n_, recoding, h);
    transform_.forward(scratch, Spectrum{out});
  }

  void untransform(double* out, Blocks in) const override { transform_.inverse(out, Spectrum{in}); }

  void multiply(double* sums, const double* digits, const double* limbs,
                Product shape) const override {
    const size_t steps =
        (shape.columns + 1) / 2 * ((shape.limbs + 1) / 2) * (kBlockSlots / F::kLanes);
    const size_t sizes[] = {shape.columns * shape.limbs * kBlock,
                            shape.columns * shape.digits * kBlock,
                            shape.digits * shape.limbs * kBlock};
    for (size_t block = blocks(); block > 0; --block, limbs += sizes[2]) {
      Lookahead ahead[] = {
          {sums, sizes[0], steps}, {digits, sizes[1], steps}, {limbs, sizes[2], steps}};
      size_t c = 0;
      for (; c + 2 <= shape.columns; c += 2) multiply_columns<2>(sums, digits, limbs, shape, ahead);
      if (c < shape.columns) multiply_columns<1>(sums, digits, limbs, shape, ahead);
    }
  }

  bool join(Coeffs& out, const Joining& parts, const Limbs& q) const override {
    return join_limbs<kBatch>(out, parts, q);
  }

 private:
  // The transform's slots, in blocks. Products are slot by slot, so any order serves.
  struct Spectrum {
    static constexpr bool kOrdered = false;
    static constexpr size_t kBlocksAhead = 8;

    HWY_INLINE Spectrum from(size_t first) const { return {{at(first), blocks.stride}}; }
    HWY_INLINE V get(size_t i) const { return F::load(visit(i), kHalf); }
    HWY_INLINE void put(size_t i, const V& v) const { F::store(v, visit(i), kHalf); }

    HWY_INLINE double* at(size_t i) const {
      return blocks.data + i / kBlockSlots * blocks.stride + i % kBlockSlots;
    }
    // Also asks for the same lines of a later block.
    HWY_INLINE double* visit(size_t i) const {
      if (i % kLine == 0) {
        prefetch(at(i), kBlocksAhead * blocks.stride);
        prefetch(at(i), kBlocksAhead * blocks.stride + kHalf);
      }
      return at(i);
    }

    Blocks blocks;
  };

  template <size_t kColumns>
  static HWY_INLINE void multiply_columns(double*& sums, const double*& digits, const double* limbs,
                                          const Product& shape, Lookahead (&ahead)[3]) {
    size_t l = 0;
    for (; l + 2 <= shape.limbs; l += 2)
      multiply_tile<kColumns, 2>(sums + l * kBlock, digits, limbs + l * kBlock, shape, ahead);
    if (l < shape.limbs)
      multiply_tile<kColumns, 1>(sums + l * kBlock, digits, limbs + l * kBlock, shape, ahead);
    sums += kColumns * shape.limbs * kBlock;
    digits += kColumns * shape.digits * kBlock;
  }

  // Four complex sums in registers are just enough to keep two multiply-add units busy.
  template <size_t kColumns, size_t kLimbs>
  static HWY_INLINE void multiply_tile(double* sums, const double* digits, const double* limbs,
                                       const Product& shape, Lookahead (&ahead)[3]) {
    const size_t limb_row = shape.limbs * kBlock, digit_row = shape.digits * kBlock;
    for (size_t j = 0; j < kBlockSlots; j += F::kLanes) {
      for (Lookahead& array : ahead) array.step();
      V sum[kColumns * kLimbs];
      const auto place = [&](size_t i) {
        return sums + i / kLimbs * limb_row + i % kLimbs * kBlock + j;
      };
      ABEBENCH_UNROLL
      for (size_t i = 0; i < kColumns * kLimbs; ++i) {
        sum[i] = shape.fresh ? V{hn::Zero(D()), hn::Zero(D())} : F::load(place(i), kHalf);
      }
      const double *digit = digits + j, *limb = limbs + j;
      for (size_t h = shape.digits; h > 0; --h, digit += kBlock, limb += limb_row) {
        ABEBENCH_UNROLL
        for (size_t i = 0; i < kColumns * kLimbs; ++i) {
          const V a = F::load(digit + i / kLimbs * digit_row, kHalf);
          const V b = F::load(limb + i % kLimbs * kBlock, kHalf);
          sum[i].re = hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, sum[i].re));
          sum[i].im = hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, sum[i].im));
        }
      }
      ABEBENCH_UNROLL
      for (size_t i = 0; i < kColumns * kLimbs; ++i) F::store(sum[i], place(i), kHalf);
    }
  }

  size_t n_;
  Transform<F, kLevels> transform_;
};

std::unique_ptr<RowKernels> choose(size_t n) {
  using Result = std::unique_ptr<RowKernels>;
  using Wide = hn::ScalableTag<double>;
  if (n >= 128) return Result(new Kernels<Wide, 2, Blocks::kBlockValues / 2, 128>(n));
  constexpr size_t kLeast = RingSpec::kMinDegree;
  return Result(new Kernels<hn::CappedTag<double, 4>, 1, kLeast / 2, kLeast>(n));
}

}  // namespace
}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();

std::unique_ptr<abebench::RowKernels> abebench::ABEBENCH_BACKEND::row_kernels(size_t n) {
  return choose(n);
}
