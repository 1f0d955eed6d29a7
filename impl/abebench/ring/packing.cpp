#include "abebench/ring/packing.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "abebench/core/error.h"

namespace abebench {
namespace {

static_assert(std::endian::native == std::endian::little);

// BitWriter and BitReader access whole 64-bit words, so a buffer needs this many bytes to spare.
constexpr size_t kSlack = sizeof(uint64_t);

class BitWriter {
 public:
  explicit BitWriter(std::byte* out) : out_(out) {}

  void put(uint64_t value, int width) {
    pending_ |= (value & ((uint64_t{1} << width) - 1)) << held_;
    std::memcpy(out_, &pending_, sizeof(pending_));
    held_ += width;
    out_ += held_ / 8;
    pending_ >>= held_ & ~7u;
    held_ %= 8;
  }

 private:
  std::byte* out_;
  uint64_t pending_ = 0;
  unsigned held_ = 0;
};

class BitReader {
 public:
  explicit BitReader(std::span<const std::byte> in) : bytes_(in.size() + kSlack) {
    std::ranges::fill(std::ranges::copy(in, bytes_.begin()).out, bytes_.end(), std::byte{});
  }

  uint64_t get(int width) {
    uint64_t word;
    std::memcpy(&word, &bytes_[position_ / 8], sizeof(word));
    return word >> std::exchange(position_, position_ + width) % 8 & ((uint64_t{1} << width) - 1);
  }

 private:
  Buffer<std::byte> bytes_;
  size_t position_ = 0;
};

int signed_width(uint64_t bound) { return std::bit_width(bound) + 1; }

}  // namespace

template <class Fill>
void Writer::append_bits(size_t bits, Fill fill) {
  const size_t start = bytes_.size();
  bytes_.resize(start + bits / 8 + kSlack);
  fill(BitWriter(&bytes_[start]));
  bytes_.resize(start + bits / 8);
}

Writer& Writer::element(const Poly& a) { return coefficients(ring_.coefficients(a)); }

Writer& Writer::coefficients(const Coeffs& coeffs) {
  require(coeffs.n() == ring_.n() && coeffs.bits() == ring_.k(),
          "the element belongs to other parameters");
  append_bits(coeffs.n() * coeffs.bits(), [&](BitWriter out) {
    const size_t n = coeffs.n(), top = coeffs.planes() - 1,
                 top_width = coeffs.bits() - top * kLimbBits;
    for (const uint32_t& low : std::span(coeffs.plane(0), n)) {
      for (size_t j = 0; j < top; ++j) out.put((&low)[j * n], kLimbBits);
      out.put((&low)[top * n], top_width);
    }
  });
  return *this;
}

Writer& Writer::elements(std::span<const Poly> all) {
  for (const Poly& a : all) element(a);
  return *this;
}

Writer& Writer::small(std::span<const SmallPoly> all, int64_t bound) {
  const int width = signed_width(bound), low = width / 2;
  for (const SmallPoly& a : all) {
    require(std::isfinite(ring_.squared_norm(a, bound)),
            "a polynomial does not have n small coefficients, as these parameters ask");
    append_bits(a.size() * width, [&](BitWriter out) {
      for (const int64_t value : a) {
        out.put(value, low);
        out.put(value >> low, width - low);
      }
    });
  }
  return *this;
}

Poly Reader::element() { return ring_.element(coefficients()); }

Coeffs Reader::coefficients() {
  Coeffs coeffs(ring_.n(), ring_.k());
  BitReader in(raw(coeffs.n() * coeffs.bits() / 8));
  const size_t n = coeffs.n(), top = coeffs.planes() - 1,
               top_width = coeffs.bits() - top * kLimbBits;
  for (uint32_t& low : std::span(coeffs.plane(0), n)) {
    for (size_t j = 0; j < top; ++j) (&low)[j * n] = in.get(kLimbBits);
    (&low)[top * n] = in.get(top_width);
  }
  if (!coeffs.all_below(ring_.q())) throw FormatError("a coefficient is not below q");
  return coeffs;
}

std::vector<Poly> Reader::elements(size_t count) {
  std::vector<Poly> all;
  while (all.size() < count) all.push_back(element());
  return all;
}

std::vector<SmallPoly> Reader::small(size_t count, int64_t bound) {
  const int width = signed_width(bound), low = width / 2;
  const int64_t sign = int64_t{1} << (width - 1);
  std::vector<SmallPoly> all;
  while (all.size() < count) {
    BitReader in(raw(ring_.n() * width / 8));
    for (int64_t& value : all.emplace_back(ring_.n())) {
      value = in.get(low);
      value = ((value | static_cast<int64_t>(in.get(width - low) << low)) ^ sign) - sign;
    }
    if (!std::isfinite(ring_.squared_norm(all.back(), bound))) {
      throw FormatError("a coefficient is too large for these parameters");
    }
  }
  return all;
}

}  // namespace abebench
