// The curves by name, and the integers modulo their group order r.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "abebench/core/envelope.h"
#include "abebench/core/rng.h"
#include "abebench/pairing/field/limbs.h"

namespace abebench::pairing {

// Stored keys hold these numbers, so a new curve goes last. curves.h has the constants.
enum class Curve { bn254, bls12_381 };
constexpr Curve kCurves[] = {Curve::bn254, Curve::bls12_381};

std::string_view name_of(Curve curve);
// Throws InvalidArgument for an unknown name.
Curve parse_curve(std::string_view name);
BigInt field_prime(Curve curve);

// Mixing the scalars of two curves throws InvalidArgument.
class Scalar {
 public:
  static constexpr size_t kSize = 32;

  Scalar(Curve curve, int64_t value);
  // Uniform, but never 0.
  static Scalar random(Curve curve, Rng& rng);
  // Big-endian. Throws FormatError unless these are kSize bytes, of a value below r.
  static Scalar decode(Curve curve, std::span<const std::byte> bytes);
  Bytes encode() const;

  Curve curve() const { return curve_; }
  Limbs256 integer() const;

  friend bool operator==(const Scalar& a, const Scalar& b);
  friend Scalar operator+(const Scalar& a, const Scalar& b);
  friend Scalar operator-(const Scalar& a, const Scalar& b);
  friend Scalar operator*(const Scalar& a, const Scalar& b);
  // Throws InvalidArgument for a division by 0.
  friend Scalar operator/(const Scalar& a, const Scalar& b);
  friend Scalar operator-(const Scalar& a) { return Scalar(a.curve_, 0) - a; }

  // The inverse of each, for the price of one division. That of 0 is 0. In: there is one curve.
  static std::vector<Scalar> inverses(std::span<const Scalar> all);

  // c[0] x + c[1] x^2 + ... at x = 1 to count. In: c is not empty, and count < 2^16.
  static std::vector<Scalar> at_integers(std::span<const Scalar> c, size_t count);

 private:
  Scalar(Curve curve, const Limbs256& residue) : curve_(curve), residue_(residue) {}
  template <class Operation>
  Scalar with(const Scalar& other, Operation operation) const;

  Curve curve_;
  SecretArray<Word, 256 / kWordBits> residue_;  // In Montgomery form.
};

}  // namespace abebench::pairing
