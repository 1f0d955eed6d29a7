#include "abebench/pairing/split.h"

#include <utility>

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

}  // namespace

SignedLimbs SignedLimbs::of(const BigInt& value) {
  return {to_limbs<Limbs256>(value < 0 ? 0 - value : value), value < 0};
}

SignedLimbs SignedLimbs::of(int64_t value) {
  const std::array<uint64_t, 4> words = {value < 0 ? -uint64_t(value) : value};
  return {std::bit_cast<Limbs256>(words), value < 0};
}

Splitter::Splitter(const Basis& basis) {
  for (size_t i = 0; i < basis.size(); ++i) {
    const auto [weight, negative] =
        SignedLimbs::of((cofactor(basis, i) << 256) / determinant(basis));
    Row& row = rows_.emplace_back(Row{weight, {}});
    for (const BigInt& entry : basis[i])
      row.vector.push_back(to_limbs<Limbs256>(negative ? 0 - entry : entry));
  }
}

void Splitter::split(const Limbs256& k, std::span<SignedLimbs> parts) const {
  const auto top_bit = [](const Limbs256& value) { return value.back() >> (kWordBits - 1) != 0; };
  for (SignedLimbs& part : parts) part = {};
  parts[0].magnitude = k;
  for (const Row& row : rows_) {
    auto [fraction, times] = product(k, row.weight);
    PortableWords::add(times, {}, top_bit(fraction));
    for (size_t i = 0; i < parts.size(); ++i)
      PortableWords::subtract(parts[i].magnitude, product(times, row.vector[i]).low);
  }
  for (auto& [magnitude, negative] : parts) {
    negative = top_bit(magnitude);
    if (negative) PortableWords::subtract(magnitude, std::exchange(magnitude, {}));
  }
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
