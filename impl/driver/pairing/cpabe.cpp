#include "driver/pairing/cpabe.h"

namespace abebench::driver {

Json matrix_to_json(const policy::AccessStructure& structure, pairing::Curve curve) {
  Json matrix = Json::array(), rho = Json::array();
  for (const auto& row : structure.rows()) {
    std::vector<Json> entries(structure.columns(), 0);
    for (const auto& [column, entry] : row.entries(curve)) entries[column] = to_json(entry);
    matrix.push_back(entries);
    rho.push_back(row.attribute);
  }
  return {{"M", matrix}, {"rho", rho}};
}

}  // namespace abebench::driver
