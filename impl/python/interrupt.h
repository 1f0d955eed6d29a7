// Lets Ctrl-C end a long native call.
#pragma once

#include "abebench/core/interrupt.h"
#include "bind.h"

namespace abebench::python {

inline bool has_sigint() {
  if (!PyOS_InterruptOccurred()) return false;
  PyErr_SetInterrupt();  // Asking has cleared it.
  return true;
}

// Wraps a method that can safely be started again. Python's handler of SIGINT runs only once the
// call has unwound, because it may use the same object. If it does not raise, the call restarts.
template <class Result, class Self, class... Arguments>
auto interruptible(Result (Self::*method)(Arguments...)) {
  return [method](Self& self, Arguments... arguments) -> Result {
    while (true) {
      try {
        const Interruptible scope(has_sigint);
        return (self.*method)(arguments...);
      } catch (const Interrupted&) {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      }
    }
  };
}

}  // namespace abebench::python
