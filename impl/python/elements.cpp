// Charm's operators, which write all three groups multiplicatively.
#include "elements.h"

#include <algorithm>

namespace abebench::python {
namespace {

constexpr const char* kHome = "abebench.crypto.pairing";

nb::int_ to_int(const Scalar& k) {
  return nb::borrow<nb::int_>(nb::int_(0).attr("from_bytes")(to_python(k.encode()), "big"));
}

// The value, if it or its negative is short. The weights of an opening are mostly 1.
std::optional<int64_t> short_value(const Scalar& k) {
  for (const int sign : {1, -1}) {
    const auto limbs = (sign > 0 ? k : -k).integer();
    const auto is_zero = [](pairing::Word word) { return word == 0; };
    if (limbs[0] <= INT32_MAX && std::all_of(limbs.begin() + 1, limbs.end(), is_zero))
      return sign * static_cast<int64_t>(limbs[0]);
  }
  return std::nullopt;
}

Scalar power(const Scalar& base, const nb::int_& exponent) {
  const auto modular_power = nb::module_::import_("builtins").attr("pow");
  const auto result = modular_power(to_int(base), exponent, order_of(base.curve()));
  return to_scalar(base.curve(), nb::borrow<nb::int_>(result));
}

template <class Operation>
void define_arithmetic(nb::class_<Scalar>& type, const std::string& name, Operation operation) {
  const std::string plain = "__" + name + "__", reflected = "__r" + name + "__";
  type.def(
      plain.c_str(), [=](const Scalar& a, const Scalar& b) { return operation(a, b); },
      nb::is_operator());
  type.def(
      plain.c_str(),
      [=](const Scalar& a, const nb::int_& b) { return operation(a, to_scalar(a.curve(), b)); },
      nb::is_operator());
  type.def(
      reflected.c_str(),
      [=](const Scalar& a, const nb::int_& b) { return operation(to_scalar(a.curve(), b), a); },
      nb::is_operator());
}

Scalar quotient(const Scalar& a, const Scalar& b) {
  if (b == Scalar(b.curve(), 0)) {
    PyErr_SetString(PyExc_ZeroDivisionError, "division by zero in ZR");
    throw nb::python_error();
  }
  return a / b;
}

// Elements never change, so a copy is the element itself. A pickle is validated when it is read.
template <class Held>
void define_common(nb::class_<Held>& type, auto curve_of) {
  type.attr("__module__") = kHome;
  type.def_prop_ro("type", [](nb::handle_t<Held> self) { return nb::borrow(self.type()); })
      .def_prop_ro("curve", [=](const Held& a) { return name_of(curve_of(a)); })
      .def("__copy__", [](nb::object self) { return self; })
      .def("__deepcopy__", [](nb::object self, nb::handle) { return self; })
      .def("__reduce__", [](nb::handle self) {
        const auto arguments =
            nb::make_tuple(self.attr("curve"), self.type(), self.attr("__bytes__")());
        return nb::make_tuple(nb::module_::import_(kHome).attr("_unpickle"), arguments);
      });
}

void bind_scalar(nb::module_& module) {
  nb::class_<Scalar> type(module, "ZR", nb::is_final());
  define_common(type, [](const Scalar& k) { return k.curve(); });
  define_arithmetic(type, "add", std::plus<Scalar>());
  define_arithmetic(type, "sub", std::minus<Scalar>());
  define_arithmetic(type, "mul", std::multiplies<Scalar>());
  define_arithmetic(type, "truediv", &quotient);
  define_arithmetic(type, "eq", std::equal_to<Scalar>());
  type.def("__neg__", [](const Scalar& k) { return -k; })
      .def("__invert__", [](const Scalar& k) { return quotient({k.curve(), 1}, k); })
      .def("__pow__", &power, nb::is_operator())
      .def(
          "__pow__", [](const Scalar& k, const Scalar& e) { return power(k, to_int(e)); },
          nb::is_operator())
      .def("__int__", &to_int)
      .def("__bool__", [](const Scalar& k) { return k != Scalar(k.curve(), 0); })
      .def("__hash__", [](const Scalar& k) { return nb::hash(to_int(k)); })
      .def("__bytes__", [](const Scalar& k) { return to_python(k.encode()); })
      .def("__repr__", [](const Scalar& k) { return nb::repr(to_int(k)); });
}

template <size_t K>
Member<K> raised(const Member<K>& g, const Scalar& k) {
  require(k.curve() == g.groups->curve(), "the exponent belongs to another curve");
  if (const auto value = short_value(k))
    return {g.groups, g.value.group->multiply(g.value, *value)};
  return {g.groups, g.table ? g.table->multiply(k) : g.value.group->multiply(g.value, k)};
}

template <size_t K>
Member<K> inverse(const Member<K>& g) {
  return {g.groups, g.value.group->negate(g.value)};
}

template <size_t K>
Member<K> product(const Member<K>& g, const Member<K>& h) {
  return {g.groups, g.value.group->add(g.value, h.value)};
}

void require_one(const nb::int_& number) {
  require(number.equal(nb::int_(1)),
          "the only integer that is an element is 1; for a power, use **");
}

template <size_t K>
void bind_member(nb::module_& module, const char* name) {
  using M = Member<K>;
  const auto encoded = [](const M& g) { return to_python(g.value.group->encode(g.value)); };
  const auto times_one = [](const M& g, const nb::int_& one) { return require_one(one), g; };
  const auto binary = nb::is_operator();
  nb::class_<M> type(module, name, nb::is_final());
  define_common(type, [](const M& g) { return g.groups->curve(); });
  type.def("__pow__", &raised<K>, binary)
      .def(
          "__pow__",
          [](const M& g, const nb::int_& k) { return raised(g, to_scalar(g.groups->curve(), k)); },
          binary)
      .def("__mul__", &product<K>, binary)
      .def("__mul__", times_one, binary)
      .def("__rmul__", times_one, binary)
      .def(
          "__truediv__", [](const M& g, const M& h) { return product(g, inverse(h)); }, binary)
      .def("__truediv__", times_one, binary)
      .def(
          "__rtruediv__",
          [=](const M& g, const nb::int_& one) { return inverse(times_one(g, one)); }, binary)
      .def("__invert__", &inverse<K>)
      .def(
          "__eq__",
          [](const M& g, const M& h) { return g.groups == h.groups && g.value == h.value; }, binary)
      .def("__hash__", [=](const M& g) { return nb::hash(encoded(g)); })
      .def("__bytes__", encoded)
      .def("__repr__",
           [=](const M& g) {
             return nb::str("{}({:.16}...)").format(name, encoded(g).attr("hex")());
           })
      .def_prop_ro("table_bytes", [](const M& g) { return g.table ? g.table->bytes() : 0; })
      .def("initPP", [](M& g) {
        if (!g.table) g.table = fix(g.value);
        return true;
      });
}

InGt paired(const InG1& p, const InG2& q) { return {p.groups, p.groups->pair(p.value, q.value)}; }

InGt pair_all(const std::vector<InG1>& all_p, const std::vector<InG2>& all_q) {
  require(!all_p.empty() && all_p.size() == all_q.size(),
          "a product of pairings needs as many elements of G1 as of G2, and at least one");
  std::vector<pairing::Term> terms;
  for (size_t i = 0; i < all_p.size(); ++i) terms.push_back({all_p[i].value, &all_q[i].value});
  return {all_p[0].groups, all_p[0].groups->pair(terms)};
}

}  // namespace

nb::int_ order_of(Curve curve) {
  return nb::borrow<nb::int_>(to_int(Scalar(curve, -1)) + nb::int_(1));
}

Scalar to_scalar(Curve curve, const nb::int_& number) {
  if (int64_t value; nb::try_cast(number, value) && value != INT64_MIN) return {curve, value};
  const auto bytes = number.attr("__mod__")(order_of(curve)).attr("to_bytes")(Scalar::kSize, "big");
  return Scalar::decode(curve, view(nb::borrow<nb::bytes>(bytes)));
}

void bind_elements(nb::module_& module) {
  bind_scalar(module);
  bind_member<pairing::kG1Width>(module, "G1");
  bind_member<pairing::kG2Width>(module, "G2");
  bind_member<pairing::kGtWidth>(module, "GT");
  module.def("pair", &paired)
      .def("pair", [](const InG2& q, const InG1& p) { return paired(p, q); })
      .def("pair_prod", &pair_all);
}

}  // namespace abebench::python
