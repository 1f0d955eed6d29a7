#include "schemes.h"

#include "interrupt.h"
#include "on_pairings.h"

// Each family's file defines its factories.
#define SCHEME(name, tasks, ...) \
  __VA_OPT__(extern BoundPointer __VA_ARGS__(driver::Job&); found[name] = __VA_ARGS__)
#define ABE_ON_PAIRINGS(S) found[S::kName] = make_bound<Authority<OnPairings<S>>>

namespace abebench::python {

static auto all_factories() {
  std::map<std::string, BoundPointer (*)(driver::Job&)> found;
#include "driver/protocol/scheme_list.h"
  return found;
}

namespace {

// Makes a scheme from a job of the driver protocol, so that its parameters mean what they do there.
nb::object open_scheme(std::string_view line) {
  const auto request = driver::Json::parse(line);
  driver::Job job(request);
  Bound* released = all_factories().at(request["scheme"])(job).release();
  const auto owned = nb::rv_policy::take_ownership;
  if (auto* derived = dynamic_cast<AuthorityScheme*>(released)) return nb::cast(derived, owned);
  if (auto* derived = dynamic_cast<ProxyScheme*>(released)) return nb::cast(derived, owned);
  return nb::cast(dynamic_cast<SignatureScheme*>(released), owned);
}

}  // namespace

void bind_schemes(nb::module_& module) {
  module.def("open_scheme", &open_scheme);
  module.def("scheme_names", [] {
    std::vector<std::string> names;
    for (const auto& [name, factory] : all_factories()) names.push_back(name);
    return names;
  });
  nb::enum_<Role>(module, "Role")
      .value("public_key", Role::public_key)
      .value("master_key", Role::master_key)
      .value("secret_key", Role::secret_key)
      .value("delegation", Role::delegation)
      .value("reencryption_key", Role::reencryption_key)
      .value("ciphertext", Role::ciphertext)
      .value("signature", Role::signature);
  nb::class_<Label>(module, "Label")
      .def(nb::init<std::string, std::vector<std::string>, std::vector<int>>(),
           nb::arg("text") = "", nb::arg("names") = nb::tuple(), nb::arg("signs") = nb::tuple());
  nb::class_<Bound>(module, "Bound")
      .def_prop_ro("form", &Bound::form)
      .def("check", interruptible(&Bound::check));
  nb::class_<AuthorityScheme, Bound>(module, "AuthorityScheme")
      .def("setup", interruptible(&AuthorityScheme::setup))
      .def("keygen", interruptible(&AuthorityScheme::keygen))
      .def("keygen_as_published", interruptible(&AuthorityScheme::keygen_as_published))
      .def("encapsulate", interruptible(&AuthorityScheme::encapsulate))
      .def("decapsulate", interruptible(&AuthorityScheme::decapsulate));
  nb::class_<ProxyScheme, Bound>(module, "ProxyScheme")
      .def("keygen", interruptible(&ProxyScheme::keygen))
      .def("preprocess", interruptible(&ProxyScheme::preprocess))
      .def("rekeygen", interruptible(&ProxyScheme::rekeygen))
      .def("encapsulate", interruptible(&ProxyScheme::encapsulate))
      .def("reencrypt", interruptible(&ProxyScheme::reencrypt))
      .def("decapsulate", interruptible(&ProxyScheme::decapsulate));
  nb::class_<SignatureScheme, Bound>(module, "SignatureScheme")
      .def("keygen", interruptible(&SignatureScheme::keygen))
      .def("sign", interruptible(&SignatureScheme::sign))
      .def("verify", interruptible(&SignatureScheme::verify));
}

}  // namespace abebench::python
