// SecretBytes, a subclass of Python's `bytes` that is zeroed when it dies. So is all that the
// module has cached of it.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "abebench/core/bytes.h"

namespace abebench::python {

void bind_secret_bytes(nanobind::module_& module);

// Out: a new reference, or null with Python's error set.
PyObject* new_secret_bytes(std::span<const std::byte> bytes) noexcept;

// A copy of some bytes, and what was made of them.
struct Cached {
  const std::byte* source;
  Bytes bytes;
  std::shared_ptr<void> value;
};

// If the source lies in a SecretBytes, the entry is emptied when that dies.
std::shared_ptr<Cached> cache_entry(std::span<const std::byte> source);

}  // namespace abebench::python
