// The Fourier transform of the real ring R[x]/(x^n + 1), in double precision. It makes products
// slot-wise, and so makes the trapdoor's covariances diagonal.
#pragma once

#include <memory>

#include "abebench/ring/kernels.h"
#include "abebench/ring/modulus.h"

namespace abebench {

// A real polynomial's values at n/2 roots of x^n + 1, no two of them conjugate.
class Spectrum {
 public:
  size_t slots() const { return values_.size() / 2; }
  double* re() { return values_.data(); }
  double* im() { return values_.data() + slots(); }
  const double* re() const { return values_.data(); }
  const double* im() const { return values_.data() + slots(); }

 private:
  friend class Fourier;
  explicit Spectrum(RealPoly values) : values_(std::move(values)) {}

  RealPoly values_;
};

// A transform errs by about 2^-52 of the root mean square of its values. All back ends round alike.
// A polynomial or spectrum of another n throws InvalidArgument.
class Fourier {
 public:
  Fourier(const RingSpec& spec, Backend backend);

  size_t table_bytes() const { return kernels_->table_bytes(); }

  Spectrum zero() const { return Spectrum(RealPoly(n_, 0)); }
  // In: magnitudes below 2^51.
  Spectrum spectrum(const SmallPoly& a) const;
  RealPoly coefficients(Spectrum a) const;

  // sum += a b, and sum += a b*, where b*(x) = b(1/x) has the transposed matrix.
  void add_product(Spectrum& sum, const Spectrum& a, const Spectrum& b) const;
  void add_adjoint_product(Spectrum& sum, const Spectrum& a, const Spectrum& b) const;

 private:
  template <class... Buffers>
  void require_size(const Buffers&... buffers) const;

  size_t n_;
  std::shared_ptr<const FourierKernels> kernels_;
};

}  // namespace abebench
