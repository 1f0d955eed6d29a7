#include "abebench/policy/sharing.h"
#include "engine.h"

namespace abebench::python {
namespace {

using policy::AccessStructure;

std::vector<std::string> row_attributes(const AccessStructure& structure) {
  std::vector<std::string> names;
  for (const auto& row : structure.rows()) names.push_back(row.attribute);
  return names;
}

std::vector<size_t> row_uses(const AccessStructure& structure) {
  std::vector<size_t> uses;
  for (const auto& use : structure.uses()) uses.push_back(use.earlier + 1);
  return uses;
}

// For each row, its entries that are not zero, by column.
nb::list sparse_rows(const AccessStructure& structure, const Engine& engine) {
  nb::list rows;
  for (const auto& row : structure.rows()) {
    nb::dict entries;
    for (const auto& [column, entry] : row.entries(engine.groups.curve()))
      entries[nb::int_(column)] = InZr{entry, true};
    rows.append(entries);
  }
  return rows;
}

std::optional<nb::dict> weights(const AccessStructure& structure, const Engine& engine,
                                const policy::Attributes& held) {
  const Groups& groups = engine.groups;
  const auto opening = structure.open(groups.curve(), held);
  if (!opening) return std::nullopt;
  const Scalar one = groups.scalar(1);
  const Scalar scale = opening->delta == 1 ? one : one / groups.scalar(opening->delta);
  nb::dict found;
  for (const auto& [row, omega] : opening->parts) {
    const auto* integer = std::get_if<int64_t>(&omega);
    const Scalar weight = integer ? groups.scalar(*integer) : std::get<Scalar>(omega);
    found[nb::int_(row)] = InZr{scale * weight, true};
  }
  return found;
}

}  // namespace

void bind_policies(nb::module_& module) {
  module.def("parse_attributes",
             [](const std::vector<std::string>& texts) { return policy::parse_attributes(texts); });
  nb::class_<AccessStructure>(module, "Structure")
      .def("__init__",
           [](AccessStructure* self, std::string text) {
             new (self) AccessStructure(std::move(text), AccessStructure::AndGates::sum);
           })
      .def_prop_ro("attributes", &row_attributes)
      .def_prop_ro("uses", &row_uses)
      .def_prop_ro("columns", &AccessStructure::columns)
      .def("rows", &sparse_rows)
      .def("share",
           [](const AccessStructure& structure, Engine& engine, const InZr& secret) {
             nb::list shares;
             for (const Scalar& share :
                  engine.drawing([&](Rng& rng) { return structure.share(secret.value, rng); }))
               shares.append(InZr{share});
             return shares;
           })
      .def("open", &weights);
}

}  // namespace abebench::python
