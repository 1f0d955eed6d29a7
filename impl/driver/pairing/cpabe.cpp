#include "driver/pairing/cpabe.h"

namespace abebench::driver {

Json matrix_to_json(const policy::AccessStructure& structure, pairing::Curve curve) {
  Json matrix = Json::array(), rho = Json::array();
  for (const auto& [attribute, runs] : structure.rows()) {
    std::vector<Json> entries(structure.columns(), 0);
    for (const auto [column, length, base] : runs) {
      pairing::Scalar entry(curve, 1);
      for (size_t j = 0; j < length; ++j)
        entries[column + j] = to_json(entry = entry * pairing::Scalar(curve, base));
    }
    matrix.push_back(entries);
    rho.push_back(attribute);
  }
  return {{"M", matrix}, {"rho", rho}};
}

}  // namespace abebench::driver
