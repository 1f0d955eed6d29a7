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

// Returns call(), which can safely be started again. Python's handler of SIGINT runs only once the
// call has unwound, because it may use the same objects. If it does not raise, the call restarts.
auto until_done(auto call) {
  while (true) {
    try {
      const Interruptible scope(has_sigint);
      return call();
    } catch (const Interrupted&) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  }
}

template <class Result, class Self, class... Arguments>
auto interruptible(Result (Self::*method)(Arguments...)) {
  return [method](Self& self, Arguments... arguments) -> Result {
    const WipesStack at_end;
    return until_done([&] { return (self.*method)(arguments...); });
  };
}

}  // namespace abebench::python
