#include "abebench/core/envelope.h"
#include "abebench/core/hash.h"
#include "abebench/kem/notion.h"
#include "bind.h"

namespace {

// Raises an Error as Python's `type`. Its message may quote stored bytes, which need not be UTF-8.
template <class Error>
void translate(const std::exception_ptr& thrown, void* type) try {
  std::rethrow_exception(thrown);
} catch (const Error& error) {
  const auto text = nanobind::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
  PyErr_SetObject(static_cast<PyObject*>(type), text.ptr());
}

}  // namespace

NB_MODULE(_native, module) {
  using namespace abebench;
  using namespace abebench::python;
  nb::set_leak_warnings(false);  // A program may well end with its keys still in use.
  PyObject* format_error =
      PyErr_NewException("abebench.crypto.FormatError", PyExc_ValueError, nullptr);
  module.attr("FormatError") = nb::handle(format_error);
  nb::register_exception_translator(translate<FormatError>, format_error);
  PyObject* decryption_error =
      PyErr_NewExceptionWithDoc("abebench.crypto.DecryptionError",
                                "The key does not open the ciphertext.", PyExc_ValueError, nullptr);
  module.attr("DecryptionError") = nb::handle(decryption_error);
  nb::register_exception_translator(translate<kem::Rejected>, decryption_error);
  nb::register_exception_translator(translate<InvalidArgument>, PyExc_ValueError);
  bind_secret_bytes(module);
  module.def("wrap", [](std::string_view kind, std::string_view params, const nb::args& parts) {
    Bytes payload;
    for (const nb::handle part : parts) append(payload, view(nb::cast<nb::bytes>(part)));
    const WipesStack at_end;
    return to_python(wrap(kind, params, payload));
  });
  module.def("unwrap", [](std::string_view kind, std::string_view params, View bytes) {
    const WipesStack at_end;
    const View payload = unwrap(kind, params, bytes);
    return Bytes(payload.begin(), payload.end());
  });
  // HKDF with SHA-256 and no salt.
  module.def("derive_key", [](View secret, std::string_view info) {
    const WipesStack at_end;
    Bytes key(32);
    hkdf_sha256(secret, Digest{}, info, key);
    return key;
  });
  bind_elements(module);
  bind_groups(module);
  bind_policies(module);
  bind_bench(module);
  bind_schemes(module);
}
