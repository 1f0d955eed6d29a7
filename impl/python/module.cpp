#include "abebench/core/envelope.h"
#include "bind.h"

NB_MODULE(_native, module) {
  using namespace abebench;
  using namespace abebench::python;
  nb::set_leak_warnings(false);  // A program may well end with its keys still in use.
  // InvalidArgument becomes a ValueError by itself.
  nb::exception<FormatError>(module, "FormatError", PyExc_ValueError).attr("__module__") =
      "abebench.crypto";
  module.def("wrap", &wrap);
  module.def("unwrap", [](std::string_view kind, std::string_view params, View bytes) {
    return to_python(unwrap(kind, params, bytes));
  });
  bind_elements(module);
  bind_groups(module);
  bind_policies(module);
  bind_bench(module);
  bind_schemes(module);
}
