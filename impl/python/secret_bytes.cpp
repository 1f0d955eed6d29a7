#include "secret_bytes.h"

#include <set>

#include "bind.h"

namespace abebench::python {
namespace {

// The interpreter's lock guards these three. Objects die until the very end, so they never do.
PyTypeObject* secret_type;
auto& cache_entries = *new std::vector<std::weak_ptr<Cached>>;
// Plain copies, such as those that pickle needs. We hold a reference to each, and zero it once
// nobody else has one.
auto& plain_copies = *new std::set<PyObject*>;

std::span<std::byte> contents_of(PyObject* bytes) {
  return {reinterpret_cast<std::byte*>(PyBytes_AS_STRING(bytes)), size_t(PyBytes_GET_SIZE(bytes))};
}

void wipe_contents(PyObject* bytes) { wipe(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes)); }

void adopt(PyObject* plain) {
  if (plain_copies.insert(plain).second) Py_INCREF(plain);
}

void destroy(PyObject* self) {
  const auto contents = contents_of(self);
  for (const auto& weak : cache_entries) {
    const auto entry = weak.lock();
    if (entry && uintptr_t(entry->source) - uintptr_t(contents.data()) < contents.size())
      *entry = {};
  }
  std::erase_if(plain_copies, [](PyObject* plain) {
    if (Py_REFCNT(plain) > 1) return false;
    wipe_contents(plain);
    Py_DECREF(plain);
    return true;
  });
  wipe_contents(self);
  PyBytes_Type.tp_dealloc(self);
  Py_DECREF(secret_type);
}

// Filling in zeros avoids the temporary copy that the constructor of `bytes` would make.
PyObject* zeros(Py_ssize_t size) {
  const nb::object arguments = nb::steal(Py_BuildValue("(n)", size));
  return arguments ? PyBytes_Type.tp_new(secret_type, arguments.ptr(), nullptr) : nullptr;
}

PyObject* construct(PyTypeObject*, PyObject* arguments, PyObject*) {
  PyObject* source;
  Py_buffer buffer;
  if (!PyArg_ParseTuple(arguments, "O", &source) ||
      PyObject_GetBuffer(source, &buffer, PyBUF_FULL_RO) != 0)
    return nullptr;
  PyObject* made = zeros(buffer.len);
  if (made && PyBuffer_ToContiguous(PyBytes_AS_STRING(made), &buffer, buffer.len, 'C') != 0)
    Py_CLEAR(made);
  PyBuffer_Release(&buffer);
  if (PyBytes_CheckExact(source)) adopt(source);
  return made;
}

}  // namespace

void bind_secret_bytes(nb::module_& module) {
  PyType_Slot slots[] = {{Py_tp_new, reinterpret_cast<void*>(construct)},
                         {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                         {}};
  PyType_Spec spec = {"abebench.crypto._native.SecretBytes", 0, 0, Py_TPFLAGS_DEFAULT, slots};
  const nb::handle type = PyType_FromSpecWithBases(&spec, nb::handle(&PyBytes_Type).ptr());
  if (!type) throw nb::python_error();
  secret_type = reinterpret_cast<PyTypeObject*>(type.ptr());
  module.attr("SecretBytes") = type;
  const auto reduce = [](const nb::bytes& self) {
    const nb::bytes plain = to_python(view(self));
    adopt(plain.ptr());
    return nb::make_tuple(self.type(), nb::make_tuple(plain));
  };
  type.attr("__reduce__") = nb::cpp_function(reduce, nb::is_method());
}

PyObject* new_secret_bytes(View bytes) noexcept {
  PyObject* made = zeros(bytes.size());
  if (made) std::ranges::copy(bytes, contents_of(made).begin());
  return made;
}

std::shared_ptr<Cached> cache_entry(View source) {
  std::erase_if(cache_entries, [](const auto& weak) { return weak.expired(); });
  const auto entry =
      std::make_shared<Cached>(Cached{source.data(), Bytes(source.begin(), source.end()), nullptr});
  cache_entries.push_back(entry);
  return entry;
}

}  // namespace abebench::python
