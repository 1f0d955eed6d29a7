// Polynomials as bytes. A polynomial is its n coefficients at a fixed number of bits each,
// lowest degree and lowest bit first.
#pragma once

#include <span>
#include <vector>

#include "abebench/core/envelope.h"
#include "abebench/ring/ring.h"

namespace abebench {

// Each method throws InvalidArgument for what a Reader could not give back.
class Writer : public ByteWriter<Writer> {
 public:
  explicit Writer(const Ring& ring) : ring_(ring) {}

  // k bits a coefficient.
  Writer& element(const Poly& a);
  Writer& coefficients(const Coeffs& coeffs);
  Writer& elements(std::span<const Poly> all);
  // Coefficients in [-bound, bound], in two's complement at the fewest bits that hold them all.
  // In: 1 <= bound < 2^51.
  Writer& small(std::span<const SmallPoly> all, int64_t bound);

 private:
  // In: `bits` is a multiple of 8, as n is.
  template <class Fill>
  void append_bits(size_t bits, Fill fill);

  const Ring& ring_;
};

// Each method throws FormatError if the bytes run out, or if a coefficient is out of range.
class Reader : public ByteReader {
 public:
  Reader(const Ring& ring, std::span<const std::byte> bytes) : ByteReader(bytes), ring_(ring) {}

  Poly element();
  Coeffs coefficients();
  std::vector<Poly> elements(size_t count);
  std::vector<SmallPoly> small(size_t count, int64_t bound);

 private:
  const Ring& ring_;
};

}  // namespace abebench
