// The ring Z_q[x]/(x^n + 1) and its elements.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "abebench/core/backend.h"
#include "abebench/ring/coeffs.h"
#include "abebench/ring/crt.h"
#include "abebench/ring/kernels.h"
#include "abebench/ring/modulus.h"

namespace abebench {

class Ring;

// An element, held as its transform modulo each prime. Its ring must outlive it. Mixing the
// elements of two Ring objects throws InvalidArgument.
class Poly {
 public:
  const Ring& ring() const { return *ring_; }
  // Equal elements of one ring have equal slots. The layout is the back end's own.
  std::span<const std::byte> slots() const { return slots_.bytes(); }
  // As Buffer's.
  void mark_public() { slots_.mark_public(); }

  Poly& operator+=(const Poly& other);
  Poly& operator-=(const Poly& other);
  // Adds the sum of a[i] b[i], over one or more terms. In: none of them is this element.
  Poly& add_dot(std::span<const Poly> a, std::span<const Poly> b);
  Poly& add_product(const Poly& a, const Poly& b) { return add_dot({&a, 1}, {&b, 1}); }
  friend Poly operator+(Poly a, const Poly& b) { return std::move(a += b); }
  friend Poly operator-(Poly a, const Poly& b) { return std::move(a -= b); }
  friend Poly operator*(const Poly& a, const Poly& b);
  friend Poly dot(std::span<const Poly> a, std::span<const Poly> b);
  friend std::optional<Poly> inverse(const Poly& a);
  friend bool operator==(const Poly&, const Poly&) = default;

 private:
  friend class Ring;
  explicit Poly(const Ring& ring);
  void assign_dot(bool add, std::span<const Poly> a, std::span<const Poly> b);

  const Ring* ring_;
  Buffer<std::byte> slots_;
};

// The sum of a[i] b[i], over one or more terms.
Poly dot(std::span<const Poly> a, std::span<const Poly> b);
// Empty unless a is a unit, which the running time reveals.
std::optional<Poly> inverse(const Poly& a);

// How many operations on whole elements a ring has done: a cost that no machine affects.
struct RingCounts {
  uint64_t transforms = 0;  // Forward and inverse.
  uint64_t products = 0;    // Slot by slot.
};

// Immutable, and safe to share between threads unless it was given a RingCounts.
class Ring {
 public:
  // Throws Unavailable if this machine cannot run the back end. Adds its work to `counts`, if
  // given.
  explicit Ring(RingSpec spec, Backend backend = best_backend(), RingCounts* counts = nullptr);
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;

  const RingSpec& spec() const { return spec_; }
  size_t n() const { return spec_.n(); }
  const BigInt& q() const { return spec_.q(); }
  int k() const { return spec_.k(); }
  Backend backend() const { return backend_; }
  size_t element_bytes() const { return element_bytes_; }
  size_t table_bytes() const;

  // The element with these coefficients. In: below q.
  Poly element(const Coeffs& coeffs) const;
  // The element factor * a + b. In: its coefficients fit 64 bits. Constant-time unless the
  // magnitude of one reaches half of a prime factor of q.
  Poly element(int64_t factor, SmallPoly a, const SmallPoly& b) const;
  Poly element(int64_t factor, SmallPoly a) const;
  Poly element(const SmallPoly& a) const;
  std::vector<Poly> elements(std::span<const SmallPoly> all) const;
  // dot(a, elements(b)), but faster.
  Poly dot(std::span<const Poly> a, std::span<const SmallPoly> b) const;
  Poly constant(const BigInt& value) const;
  // The element with these transform slots, one Coeffs per prime. In: each below its prime.
  Poly from_slots(std::span<const Coeffs> residues) const;

  // Out: in [0, q).
  Coeffs coefficients(Poly a) const;
  // The coefficients, centred modulo q. Throws InvalidArgument if one is past about 2^62.
  SmallPoly centred(Poly a) const;
  // The coefficients, centred modulo q and then reduced to [0, p). In: 2 <= p <= 2^32.
  SmallPoly centred_mod(Poly a, uint64_t p) const;
  // The ceil(k / window) polynomials with coefficients in [0, 2^window) that are the digits of a's
  // coefficients, lowest first.
  std::vector<Coeffs> digits(Poly a, int window) const;
  std::vector<Poly> decompose(const Poly& a, int window) const;  // The digits are not wiped.
  // Whether a has n coefficients, all in [0, bound).
  bool holds(const SmallPoly& a, int64_t bound) const;
  // The sum of the squares, or infinity unless a has n coefficients, all in [-bound, bound].
  // In: 0 <= bound < 2^51.
  double squared_norm(const SmallPoly& a, int64_t bound) const;

  // Apply the transform, or its inverse, to a's slots as a plain vector. Conversions above do this
  // as needed: these two are for measuring it, and for vectors that are made prime by prime.
  void forward_transform(Poly& a) const;
  void inverse_transform(Poly& a) const;

 private:
  friend class Poly;
  friend std::optional<Poly> inverse(const Poly& a);

  // One prime, and where its slots lie in an element.
  struct Channel {
    std::unique_ptr<PrimeKernels> kernels;
    size_t offset;
    int bits;
    int64_t small_prime;  // Zero if it has more than 63 bits.

    std::byte* of(Poly& a) const { return a.slots_.data() + offset; }
    const std::byte* of(const Poly& a) const { return a.slots_.data() + offset; }
  };

  void require_own(const Poly& a) const;
  void count(uint64_t RingCounts::* counter, uint64_t amount) const;
  // The coefficients as slots, not yet transformed.
  void load(Poly& result, const SmallPoly& a) const;

  RingSpec spec_;
  Backend backend_;
  RingCounts* counts_;
  CoeffKernels coeff_kernels_;
  Limbs q_limbs_, half_q_limbs_;
  std::vector<Channel> channels_;
  size_t element_bytes_ = 0;

  // Only for a composite q.
  std::optional<Crt> crt_;
  std::vector<Poly> limb_weights_;  // 2^(30 j)
  std::optional<Poly> crt_scale_;   // Crt::scale()
};

}  // namespace abebench
