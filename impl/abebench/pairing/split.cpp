#include "abebench/pairing/split.h"

#include <algorithm>
#include <utility>

#include "abebench/core/wipe.h"
#include "abebench/pairing/field/masks.h"
#include "abebench/pairing/field/montgomery.h"
#include "abebench/pairing/portable/words.h"

namespace abebench::pairing {
namespace {

BigInt determinant(const Basis& matrix);

// The cofactor of the entry in this row and the first column.
BigInt cofactor(Basis matrix, size_t row) {
  matrix.erase(matrix.begin() + row);
  for (auto& entries : matrix) entries.erase(entries.begin());
  return (row % 2 ? -1 : 1) * determinant(matrix);
}

BigInt determinant(const Basis& matrix) {
  BigInt sum = matrix.empty();
  for (size_t row = 0; row < matrix.size(); ++row)
    sum = sum + matrix[row][0] * cofactor(matrix, row);
  return sum;
}

Wide<Limbs256> product(const Limbs256& a, const Limbs256& b) {
  return Montgomery<PortableWords, Word, 256 / kWordBits>::multiply_wide(a, b);
}

bool top_bit(const Limbs256& value) { return value.back() >> (kWordBits - 1); }

}  // namespace

SignedLimbs SignedLimbs::of(const BigInt& value) {
  return {to_limbs<Limbs256>(value < 0 ? 0 - value : value), value < 0};
}

SignedLimbs SignedLimbs::of(int64_t value) {
  const std::array<uint64_t, 4> words = {value < 0 ? -uint64_t(value) : value};
  return {std::bit_cast<Limbs256>(words), value < 0};
}

Splitter::Splitter(const Basis& basis, const BigInt& lambda, const Limbs256& order)
    : order_(order) {
  BigInt ones;
  for (size_t i = 0; i < basis.size(); ++i) {
    const auto [weight, negative] =
        SignedLimbs::of((cofactor(basis, i) << 256) / determinant(basis));
    Row& row = rows_.emplace_back(Row{weight, {}});
    for (const BigInt& entry : basis[i])
      row.vector.push_back(to_limbs<Limbs256>(negative ? 0 - entry : entry));
    ones = (ones * lambda + 1) % to_bigint(order);

    // Rounding is off by less than one of each vector: by a half, and by k / 2^256 for the weight.
    BigInt bound;
    for (const auto& vector : basis) bound = bound + (vector[i] < 0 ? 0 - vector[i] : vector[i]);
    odd_length_ = std::max<size_t>(odd_length_, bound.bits() + 1);
  }
  ones_ = to_limbs<Limbs256>(ones);
}

void Splitter::round(const Limbs256& k, std::span<Limbs256> parts) const {
  std::ranges::fill(parts, Limbs256{});
  parts[0] = k;
  for (const Row& row : rows_) {
    auto [fraction, times] = product(k, row.weight);
    PortableWords::add(times, {}, top_bit(fraction));
    for (size_t i = 0; i < parts.size(); ++i)
      PortableWords::subtract(parts[i], product(times, row.vector[i]).low);
  }
}

void Splitter::split(const Limbs256& k, std::span<SignedLimbs> parts) const {
  SecretVector<Limbs256> rounded(parts.size());
  round(k, rounded);
  for (size_t i = 0; i < parts.size(); ++i) {
    auto& [magnitude, negative] = parts[i] = {rounded[i], top_bit(rounded[i])};
    if (negative) PortableWords::subtract(magnitude, std::exchange(magnitude, {}));
  }
}

// If h = (k - ones) / 2 has the parts h_j, then k has the parts 2 h_j + 1.
void Splitter::split_odd(const Limbs256& k, size_t length, std::span<Limbs256> signs) const {
  Limbs256 h = k, offset{};
  PortableWords::subtract(h, ones_);
  PortableWords::reduce_from_below(h, order_);
  PortableWords::add(h, select(where(h[0] % 2), order_, Limbs256{}));
  round(halved(h), signs);
  offset[(length - 1) / kWordBits] = Word{1} << (length - 1) % kWordBits;
  for (Limbs256& part : signs) PortableWords::add(part, offset);
}

Naf::Naf(const SignedLimbs& k, size_t width) {
  const size_t length = bit_length(k.magnitude);
  int carry = 0;
  for (size_t i = 0; i < length || carry;) {
    const int window = bits_at(k.magnitude, i, width) + carry;
    if (window % 2 == 0) {
      i += std::min<size_t>(std::countr_zero(unsigned(window)), width);
      continue;
    }
    carry = window >> (width - 1);
    digits[i] = (k.negative ? -1 : 1) * (window - (carry << width));
    size = i + 1;
    i += width;
  }
}

}  // namespace abebench::pairing
