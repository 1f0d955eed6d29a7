// Polynomials as their coefficients, lowest degree first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "abebench/core/bigint.h"
#include "abebench/core/buffer.h"

namespace abebench {

// Signed coefficients that fit a word: noise, secrets and messages.
using SmallPoly = Buffer<int64_t>;
using RealPoly = Buffer<double>;

constexpr int kLimbBits = 30;
constexpr uint32_t kLimbMask = (1u << kLimbBits) - 1;
constexpr size_t limbs_for(int bits) { return (bits + kLimbBits - 1) / kLimbBits; }

// n coefficients in [0, 2^bits), in base 2^30. Limb j of every coefficient lies in plane j, so that
// a kernel works on many coefficients at once however wide they are.
class Coeffs {
 public:
  // The contents start out unspecified.
  Coeffs(size_t n, int bits) : n_(n), bits_(bits), limbs_(n * limbs_for(bits)) {}
  // Throws InvalidArgument if a value is outside [0, 2^bits).
  Coeffs(std::span<const BigInt> values, int bits);

  size_t n() const { return n_; }
  int bits() const { return bits_; }
  size_t planes() const { return limbs_for(bits_); }
  uint32_t* plane(size_t j) { return limbs_.data() + j * n_; }
  const uint32_t* plane(size_t j) const { return limbs_.data() + j * n_; }

  // As Buffer's.
  void mark_public() { limbs_.mark_public(); }

  // These three are not constant-time.
  BigInt operator[](size_t i) const;
  std::string decimal(size_t i) const;
  bool all_below(const BigInt& bound) const;

  friend bool operator==(const Coeffs&, const Coeffs&) = default;

 private:
  size_t n_;
  int bits_;
  Buffer<uint32_t> limbs_;
};

// A constant of up to 330 bits in base 2^30, lowest limb first.
struct Limbs {
  static constexpr size_t kCapacity = 11;
  explicit Limbs(const BigInt& value);
  uint32_t operator[](size_t j) const { return limbs[j]; }

  uint32_t limbs[kCapacity];
};

}  // namespace abebench
