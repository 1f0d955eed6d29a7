#include "abebench/rows/machine.h"

#include <algorithm>

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"

namespace abebench {

void RowShape::require_fits(const PlainRow& row) const {
  const auto fits = [&, bits = spec.k()](const Coeffs& a) {
    return a.n() == spec.n() && a.bits() == bits;
  };
  require(row.size() == m() && std::ranges::all_of(row, fits),
          "the row belongs to other parameters");
}

bool RowShape::operator==(const RowShape& other) const {
  return spec.n() == other.spec.n() && spec.q() == other.spec.q() && window == other.window &&
         digits == other.digits && sigma == other.sigma;
}

Coeffs seeded_element(const RowShape& shape, const Digest& seed, uint64_t index, size_t j,
                      bool plus_gadget) {
  Rng stream(seed, index * shape.m() + j);
  Coeffs element = sample_coefficients(shape.spec.n(), shape.spec.q(), stream);
  if (plus_gadget && j + 2 < shape.m()) {  // G touches only the constant coefficients.
    const Limbs sum((element[0] + (BigInt(1) << j * shape.window)) % shape.spec.q());
    for (size_t plane = 0; plane < element.planes(); ++plane) element.plane(plane)[0] = sum[plane];
  }
  return element;
}

RowMachine::Slot RowMachine::expand(const Digest& seed, uint64_t index, bool plus_gadget) {
  auto row = std::make_shared<PlainRow>();
  while (row->size() < shape_.m())
    row->push_back(seeded_element(shape_, seed, index, row->size(), plus_gadget));
  return hold(std::move(row));
}

void RowMachine::require_valid(std::span<const Sum> sums) {
  require(sums.size() == 1 || sums.size() == 2, "there must be one or two sums");
  for (const Sum& sum : sums)
    require(sum.addends.size() <= Sum::kMaxAddends, "a sum has too many addends");
}

void RowMachine::require_valid(const Coeffs& secret) const {
  require(secret.n() == shape_.spec.n() && secret.bits() == shape_.spec.k(),
          "the secret belongs to other parameters");
}

void RowMachine::require_valid(std::span<const int8_t> signs) const {
  require(signs.empty() || signs.size() == shape_.m() * shape_.m(), "there must be m^2 signs");
}

}  // namespace abebench
