#include "engine.h"

#include "logs.h"

namespace abebench::python {
namespace {

std::string_view text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

// Returns visit(group) for the group of a Python class.
nb::object with_group(const Groups& groups, nb::handle type, auto visit) {
  if (type.is(nb::type<InG1>())) return nb::cast(InG1{&groups, visit(groups.g1())});
  if (type.is(nb::type<InG2>())) return nb::cast(InG2{&groups, visit(groups.g2())});
  if (type.is(nb::type<InGt>())) return nb::cast(InGt{&groups, visit(groups.gt())});
  throw nb::type_error("the type must be ZR, G1, G2 or GT");
}

nb::object decode(const Engine& engine, nb::handle type, const nb::bytes& bytes) {
  if (type.is(nb::type<Scalar>()))
    return nb::cast(Scalar::decode(engine.groups.curve(), view(bytes)));
  return with_group(engine.groups, type,
                    [&](const auto& group) { return group.decode(view(bytes)); });
}

nb::object hash_to(const Engine& engine, nb::handle type, const nb::bytes& tag,
                   const nb::bytes& message) {
  const Groups& groups = engine.groups;
  if (type.is(nb::type<InG1>())) {
    const std::string text(text_of(message));
    return nb::cast(InG1{&groups, groups.hash_to_curve(text_of(tag), {&text, 1})[0]});
  }
  if (type.is(nb::type<InG2>()))
    return nb::cast(InG2{&groups, groups.hash_to_twist(text_of(tag), text_of(message))});
  if (type.is(nb::type<Scalar>()))
    return nb::cast(groups.hash_to_scalar(text_of(tag), text_of(message)));
  throw nb::type_error("a hash goes to ZR, G1 or G2");
}

}  // namespace

void bind_groups(nb::module_& module) {
  nb::class_<Engine>(module, "Engine")
      .def(
          "__init__",
          [](Engine* self, std::string_view name, const std::optional<nb::bytes>& seed, bool logs) {
            const Curve curve = pairing::parse_curve(name);
            std::optional<Rng> rng;
            if (seed) rng.emplace(Rng::from_seed(text_of(*seed)));
            new (self) Engine(logs ? logarithms_of(curve) : Groups::of(curve), std::move(rng));
          },
          nb::arg("curve"), nb::arg("seed").none(), nb::arg("logs") = false)
      .def_prop_ro("curve", [](const Engine& e) { return name_of(e.groups.curve()); })
      .def_prop_ro("order", [](const Engine& e) { return order_of(e.groups.curve()); })
      .def_prop_ro("p", [](const Engine& e) { return InG1{&e.groups, e.groups.p()}; })
      .def_prop_ro("q", [](const Engine& e) { return InG2{&e.groups, e.groups.q()}; })
      .def("scalar",
           [](const Engine& e, const nb::int_& k) { return to_scalar(e.groups.curve(), k); })
      .def("random",
           [](Engine& e) { return e.drawing([&](Rng& rng) { return e.groups.random(rng); }); })
      .def("identity",
           [](const Engine& e, nb::handle type) {
             return with_group(e.groups, type, [](const auto& group) { return group.identity(); });
           })
      .def("decode", &decode)
      .def("hash", &hash_to);
}

}  // namespace abebench::python
