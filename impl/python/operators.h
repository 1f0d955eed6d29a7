// `*`, `/` and `**` of G1, G2 and GT, as slots of Python's types. A class calls them hundreds of
// times in an operation, and a slot costs half as much as a method with overloads.
#pragma once

#include "elements.h"
#include "formulas.h"

namespace abebench::python {

template <class Held>
nb::handle type_of() {
  static const nb::handle type = nb::type<Held>();
  return type;
}

// Null unless the object is a Held.
template <class Held>
const Held* held_by(nb::handle object) {
  const bool is_held = object.type().is(type_of<Held>()) && nb::inst_ready(object);
  return is_held ? nb::inst_ptr<Held>(object) : nullptr;
}

template <size_t K>
nb::object to_member(Link<K> node) {
  nb::object member = nb::inst_alloc(type_of<Member<K>>());
  new (nb::inst_ptr<Member<K>>(member)) Member<K>{std::move(node)};
  nb::inst_mark_ready(member);
  return member;
}

// a * b if kSign is 1, and a / b if it is -1. Either may be the integer 1.
template <size_t K, int32_t kSign>
nb::object product(nb::handle a, nb::handle b) {
  const Member<K>*g = held_by<Member<K>>(a), *h = held_by<Member<K>>(b);
  if (g && h) return to_member(sum_of(g->node, h->node, kSign));
  const nb::handle other = g ? b : a;
  if (!(g || h) || !nb::isinstance<nb::int_>(other)) return nb::not_implemented();
  require(other.equal(nb::int_(1)),
          "the only integer that is an element is 1; for a power, use **");
  if (g) return nb::borrow(a);
  return kSign == 1 ? nb::borrow(b) : to_member(multiple_of(h->node, -1));
}

// The first power by a public exponent is the same object.
template <size_t K>
nb::object raised(nb::handle base, nb::handle exponent) {
  const Member<K>* g = held_by<Member<K>>(base);
  const InZr* given = held_by<InZr>(exponent);
  if (!g || !(given || nb::isinstance<nb::int_>(exponent))) return nb::not_implemented();
  const Curve curve = g->node->context.groups.curve();
  const InZr k = given ? *given : from_int(curve, nb::borrow<nb::int_>(exponent));
  require(k.value.curve() == curve, "the exponent belongs to another curve");
  Link<K> node = multiple_of(g->node, k.small ? Factor(*k.small) : Factor(k));
  return node == g->node ? nb::borrow(base) : to_member(std::move(node));
}

template <nb::object (*kOperator)(nb::handle, nb::handle)>
PyObject* binary_slot(PyObject* a, PyObject* b) noexcept {
  try {
    return kOperator(a, b).release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const InvalidArgument& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

template <size_t K>
PyObject* power_slot(PyObject* base, PyObject* exponent, PyObject* modulus) noexcept {
  if (modulus != Py_None) return nb::not_implemented().release().ptr();
  return binary_slot<raised<K>>(base, exponent);
}

template <size_t K>
const PyType_Slot kOperators[] = {
    {Py_nb_multiply, reinterpret_cast<void*>(binary_slot<product<K, 1>>)},
    {Py_nb_true_divide, reinterpret_cast<void*>(binary_slot<product<K, -1>>)},
    {Py_nb_power, reinterpret_cast<void*>(power_slot<K>)},
    {0, nullptr}};

}  // namespace abebench::python
