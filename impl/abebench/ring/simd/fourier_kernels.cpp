// The transform and the slot-wise products over the complex numbers.
#include "abebench/ring/kernels.h"
#include "abebench/ring/simd/complex_field.h"
#include "abebench/ring/simd/transform.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {
namespace {

template <class F, int kLevels>
class Kernels final : public FourierKernels {
 public:
  explicit Kernels(size_t n) : slots_(n / 2), transform_(F(), complex_twiddles(n), F::encode) {}

  size_t table_bytes() const override { return transform_.table_bytes(); }

  // The transform works modulo x^(n/2) - i. There the upper n/2 coefficients are the imaginary
  // parts of the lower, so the input already has the layout of a complex vector.
  void forward(double* HWY_RESTRICT out, const int64_t* HWY_RESTRICT in) const override {
    for (size_t i = 0, n = 2 * slots_; i < n; ++i) out[i] = to_double(in[i]);
    transform_.forward(out);
  }
  void inverse(double* data) const override { transform_.inverse(data); }

  void add_product(double* sum, const double* a, const double* b) const override {
    accumulate<false>(sum, a, b, slots_);
  }
  void add_adjoint_product(double* sum, const double* a, const double* b) const override {
    accumulate<true>(sum, a, b, slots_);
  }

 private:
  template <bool kConjugate>
  static HWY_INLINE void accumulate(double* sum, const double* a, const double* b, size_t slots) {
    for (size_t i = 0; i < slots; i += F::kLanes) {
      auto factor = F::load(b + i, slots);
      if constexpr (kConjugate) factor.im = hn::Neg(factor.im);
      const auto product = F::scale(F::load(a + i, slots), factor);
      F::store(F::add(F::load(sum + i, slots), product), sum + i, slots);
    }
  }

  size_t slots_;
  Transform<F, kLevels> transform_;
};

std::unique_ptr<FourierKernels> choose(size_t n) {
  using Result = std::unique_ptr<FourierKernels>;
  using Wide = ComplexField<hn::ScalableTag<double>>;
  if (n / 2 >= Transform<Wide, 2>::kMinSize) return Result(new Kernels<Wide, 2>(n));
  return Result(new Kernels<ComplexField<hn::CappedTag<double, 4>>, 1>(n));
}

}  // namespace
}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();

std::unique_ptr<abebench::FourierKernels> abebench::ABEBENCH_BACKEND::fourier_kernels(size_t n) {
  return choose(n);
}
