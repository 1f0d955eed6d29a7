// What a vector back end provides to the ring. All kernels are constant-time in the data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "abebench/core/backend.h"
#include "abebench/core/bigint.h"
#include "abebench/ring/coeffs.h"

namespace abebench {

// Arithmetic on vectors of n residues modulo one prime. The layout of a vector is the back end's
// own, but equal vectors have equal bytes. Vectors are 64-byte aligned. An output may be an input.
class PrimeKernels {
 public:
  virtual ~PrimeKernels() = default;

  virtual size_t vector_bytes() const = 0;
  virtual size_t table_bytes() const = 0;

  // In: values below the prime.
  virtual void load(std::byte* out, const Coeffs& in) const = 0;
  // Succeeds for magnitudes up to half the prime, and always if the prime has 64 bits or more. For
  // larger ones it may return false, and leave `out` unspecified.
  virtual bool load(std::byte* out, const SmallPoly& in) const = 0;
  // In: `out` has as many bits as the prime. Out: values below the prime.
  virtual void store(Coeffs& out, const std::byte* in) const = 0;

  // The negacyclic transform, from natural to bit-reversed order, and its inverse.
  virtual void forward(std::byte* data) const = 0;
  virtual void inverse(std::byte* data) const = 0;

  virtual void add(std::byte* out, const std::byte* a, const std::byte* b) const = 0;
  virtual void subtract(std::byte* out, const std::byte* a, const std::byte* b) const = 0;
  // `addend`, unless it is null, plus the sum of a[i] b[i], slot by slot.
  // In: at least one term; with several, `out` is none of their factors.
  virtual void dot(std::byte* out, const std::byte* addend, std::span<const std::byte* const> a,
                   std::span<const std::byte* const> b) const = 0;
  // 1 / a, slot by slot. The result is unspecified if a slot is zero. In: `out` is not `a`.
  virtual void reciprocal(std::byte* out, const std::byte* a) const = 0;
};

// Operations on plain coefficients.
struct CoeffKernels {
  // out = the out.bits() bits of `in` from bit `offset` up.
  void (*extract_bits)(Coeffs& out, const Coeffs& in, int offset);
  // out = in, centred modulo q and then reduced to [0, p). In: half = floor(q / 2), 2 <= p <= 2^32.
  void (*centred_mod)(SmallPoly& out, const Coeffs& in, const Limbs& q, const Limbs& half,
                      uint64_t p);
  // Whether every value is in [low, high]. In: 0 <= high - low < 2^63.
  bool (*all_within)(const SmallPoly& in, int64_t low, int64_t high);
  // The sum of the squares, or infinity if a value is outside [-bound, bound]. In: bound < 2^51.
  double (*squared_norm)(const SmallPoly& in, int64_t bound);
  // a = factor a + b, wrapping on overflow. A null b stands for zero.
  void (*scale_add)(SmallPoly& a, int64_t factor, const SmallPoly* b);
  // out = the sum of terms[t] factors[t], less each of `multiples` in turn that does not exceed it.
  // In: terms of up to 90 bits, and factors below 2^(out.bits() - their term's bits + 1). The sum
  // fits one more limb than `out` has, and the result fits `out`.
  void (*compose)(Coeffs& out, std::span<const Coeffs> terms, std::span<const Limbs> factors,
                  std::span<const Limbs> multiples);
};

// Arithmetic on vectors of n/2 complex numbers: their real parts, then their imaginary parts. Every
// back end rounds alike. Vectors are 64-byte aligned, and no output is an input.
class FourierKernels {
 public:
  virtual ~FourierKernels() = default;

  virtual size_t table_bytes() const = 0;

  // In: n magnitudes below 2^51.
  virtual void forward(double* out, const int64_t* in) const = 0;
  virtual void inverse(double* data) const = 0;

  // sum += a b, and sum += a conj(b).
  virtual void add_product(double* sum, const double* a, const double* b) const = 0;
  virtual void add_adjoint_product(double* sum, const double* a, const double* b) const = 0;
};

ABEBENCH_DECLARE_KERNEL(std::unique_ptr<FourierKernels> fourier_kernels(size_t n))
ABEBENCH_DECLARE_KERNEL(std::unique_ptr<PrimeKernels> prime_kernels(size_t n, const BigInt& prime))
ABEBENCH_DECLARE_KERNEL(CoeffKernels coeff_kernels())

}  // namespace abebench
