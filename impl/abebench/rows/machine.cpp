#include "abebench/rows/machine.h"

#include <algorithm>

#include "abebench/core/error.h"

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

}  // namespace abebench
