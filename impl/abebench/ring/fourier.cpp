#include "abebench/ring/fourier.h"

#include "abebench/core/error.h"

namespace abebench {

Fourier::Fourier(const RingSpec& spec, Backend backend)
    : n_(spec.n()), kernels_(ABEBENCH_KERNEL(backend, fourier_kernels)(n_)) {}

template <class... Buffers>
void Fourier::require_size(const Buffers&... buffers) const {
  require(((buffers.size() == n_) && ...), "the polynomial must have n coefficients");
}

Spectrum Fourier::spectrum(const SmallPoly& a) const {
  require_size(a);
  Spectrum result{RealPoly(n_)};
  kernels_->forward(result.re(), a.data());
  return result;
}

RealPoly Fourier::coefficients(Spectrum a) const {
  require_size(a.values_);
  kernels_->inverse(a.re());
  return std::move(a.values_);
}

void Fourier::add_product(Spectrum& sum, const Spectrum& a, const Spectrum& b) const {
  require_size(sum.values_, a.values_, b.values_);
  kernels_->add_product(sum.re(), a.re(), b.re());
}

void Fourier::add_adjoint_product(Spectrum& sum, const Spectrum& a, const Spectrum& b) const {
  require_size(sum.values_, a.values_, b.values_);
  kernels_->add_adjoint_product(sum.re(), a.re(), b.re());
}

}  // namespace abebench
