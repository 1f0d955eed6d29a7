// The pointwise kernels over any field, and the choice of a field for a prime.
#include <algorithm>

#include "abebench/ring/kernels.h"
#include "abebench/ring/simd/double_field.h"
#include "abebench/ring/simd/ifma_field.h"
#include "abebench/ring/simd/limb_field.h"
#include "abebench/ring/simd/transform.h"
#include "abebench/ring/simd/word_field.h"

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {
namespace {

// Everything but the transforms.
template <class F>
class Pointwise : public PrimeKernels {
  using V = typename F::V;

 public:
  Pointwise(size_t n, const BigInt& q) : field_(q), n_(n), exponent_(q - 2), bits_(q.bits()) {}

  size_t vector_bytes() const final { return n_ * F::kPlanes * sizeof(typename F::Word); }

  void load(std::byte* out, const Coeffs& in) const final { field_.from_limbs(words(out), in); }
  bool load(std::byte* out, const SmallPoly& in) const final {
    return field_.from_small(words(out), in.data(), n_);
  }
  void store(Coeffs& out, const std::byte* in) const final { field_.to_limbs(out, words(in)); }

  void add(std::byte* out, const std::byte* a, const std::byte* b) const final {
    const Cursor c{field_, n_};
    for (size_t i = 0; i < c.n; i += F::kLanes) c.put(out, i, c.f.add(c.at(a, i), c.at(b, i)));
  }

  void subtract(std::byte* out, const std::byte* a, const std::byte* b) const final {
    const Cursor c{field_, n_};
    for (size_t i = 0; i < c.n; i += F::kLanes) c.put(out, i, c.f.subtract(c.at(a, i), c.at(b, i)));
  }

  void dot(std::byte* out, const std::byte* addend, std::span<const std::byte* const> a,
           std::span<const std::byte* const> b) const final {
    const Cursor c{field_, n_};
    for (size_t first = 0; first < a.size(); first += F::kMaxTerms, addend = out) {
      const size_t end = std::min(first + F::kMaxTerms, a.size());
      for (size_t i = 0; i < c.n; i += F::kLanes) {
        auto sum = F::empty_sum();
        for (size_t t = first; t < end; ++t) c.f.accumulate(sum, c.at(a[t], i), c.at(b[t], i));
        const V part = c.f.total(sum);
        c.put(out, i, addend == nullptr ? part : c.f.add(part, c.at(addend, i)));
      }
    }
  }

  // Montgomery's trick in each lane: one exponentiation inverts the product of all its slots.
  void reciprocal(std::byte* out, const std::byte* a) const final {
    const Cursor c{field_, n_};
    V product = c.at(a, 0);
    for (size_t i = F::kLanes; i < n_; i += F::kLanes) {
      c.put(out, i, product);
      product = multiply(product, c.at(a, i));
    }
    V inverse = product;
    for (int bit = bits_ - 2; bit >= 0; --bit) {
      inverse = multiply(inverse, inverse);
      if (exponent_[bit / kLimbBits] >> (bit % kLimbBits) & 1) inverse = multiply(inverse, product);
    }
    for (size_t i = n_ - F::kLanes; i > 0; i -= F::kLanes) {
      c.put(out, i, multiply(inverse, c.at(out, i)));
      inverse = multiply(inverse, c.at(a, i));
    }
    c.put(out, 0, inverse);
  }

 protected:
  static auto* words(std::byte* p) { return reinterpret_cast<typename F::Word*>(p); }
  static auto* words(const std::byte* p) { return reinterpret_cast<const typename F::Word*>(p); }

 private:
  // A local copy of the constants, which the compiler can keep in registers across stores.
  struct Cursor {
    HWY_INLINE V at(const std::byte* p, size_t i) const { return F::load(words(p) + i, n); }
    HWY_INLINE void put(std::byte* p, size_t i, const V& v) const { F::store(v, words(p) + i, n); }

    F f;
    size_t n;
  };

  HWY_NOINLINE V multiply(const V& a, const V& b) const {
    auto sum = F::empty_sum();
    field_.accumulate(sum, a, b);
    return field_.total(sum);
  }

  F field_;
  size_t n_;
  Limbs exponent_;
  int bits_;
};

template <class F, int kLevels>
class Kernels final : public Pointwise<F> {
 public:
  Kernels(size_t n, const BigInt& q)
      : Pointwise<F>(n, q), transform_(F(q), prime_twiddles(n, q), Encode{q}, reduces(n, q)) {}

  size_t table_bytes() const override { return transform_.table_bytes(); }
  void forward(std::byte* data) const override { transform_.forward(this->words(data)); }
  void inverse(std::byte* data) const override { transform_.inverse(this->words(data)); }

 private:
  struct Encode {
    void operator()(const BigInt& w, typename F::TableWord* entry) const { F::encode(w, q, entry); }
    const BigInt& q;
  };

  static bool reduces(size_t n, const BigInt& q) {
    if constexpr (F::kReduction != Reduction::by_itself)
      return std::countr_zero(n) > F::levels_without_reduction(q);
    return false;
  }

  Transform<F, kLevels> transform_;
};

template <class F>
std::unique_ptr<PrimeKernels> over(size_t n, const BigInt& q) {
  using Result = std::unique_ptr<PrimeKernels>;
  if constexpr (Transform<F, F::kRadixLevels>::kMinSize > RingSpec::kMinDegree) {
    if (n < Transform<F, F::kRadixLevels>::kMinSize) return Result(new Kernels<F, 1>(n, q));
  }
  return Result(new Kernels<F, F::kRadixLevels>(n, q));
}

std::unique_ptr<PrimeKernels> choose(size_t n, const BigInt& q) {
  using Narrow = WordField<hn::ScalableTag<uint32_t>>;
  const int bits = q.bits();
  if (bits <= Narrow::kMaxBits) {
    // A transform needs two vectors. If n is too small for that, use narrower vectors.
    if (n < 2 * Narrow::kLanes) return over<WordField<hn::CappedTag<uint32_t, 8>>>(n, q);
    return over<Narrow>(n, q);
  }
#if HWY_TARGET == HWY_AVX3
  if (bits <= IfmaField::kMaxBits && has_ifma()) return over<IfmaField>(n, q);
#endif
#if HWY_TARGET != HWY_SCALAR
  if (bits <= DoubleField::kMaxBits) return over<DoubleField>(n, q);
#endif
  if (bits <= WordField<D64>::kMaxBits) return over<WordField<D64>>(n, q);
  if (bits <= LimbField<3>::kMaxBits) return over<LimbField<3>>(n, q);
  if (bits <= LimbField<4>::kMaxBits) return over<LimbField<4>>(n, q);
  return over<LimbField<5>>(n, q);
}

}  // namespace
}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();

std::unique_ptr<abebench::PrimeKernels> abebench::ABEBENCH_BACKEND::prime_kernels(
    size_t n, const BigInt& prime) {
  return choose(n, prime);
}
