// What the files of the Python module share. abebench/crypto/_native.pyi has its interface.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "abebench/core/bytes.h"
#include "secret_bytes.h"

namespace abebench::python {

namespace nb = nanobind;
using View = std::span<const std::byte>;

inline View view(const nb::bytes& bytes) {
  return {static_cast<const std::byte*>(bytes.data()), bytes.size()};
}
inline nb::bytes to_python(View bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// Wipes what the calls in its scope have left on the stack.
struct WipesStack {
  ~WipesStack() { wipe_stack(); }
};

void bind_elements(nb::module_& module);
void bind_groups(nb::module_& module);
void bind_policies(nb::module_& module);
void bind_bench(nb::module_& module);
void bind_schemes(nb::module_& module);

}  // namespace abebench::python

namespace nanobind::detail {

// An argument is a view into Python's `bytes`, which lasts for the call.
template <>
struct type_caster<abebench::python::View> {
  NB_TYPE_CASTER(abebench::python::View, const_name("bytes"))
  bool from_python(handle source, auto, cleanup_list*) noexcept {
    if (!isinstance<bytes>(source)) return false;
    value = abebench::python::view(borrow<bytes>(source));
    return true;
  }
};

// Any result may be a secret. to_python() gives plain `bytes`.
template <>
struct type_caster<abebench::Bytes> {
  NB_TYPE_CASTER(abebench::Bytes, const_name("bytes"))
  static handle from_cpp(const abebench::Bytes& all, rv_policy, cleanup_list*) noexcept {
    return abebench::python::new_secret_bytes(all);
  }
};

}  // namespace nanobind::detail
