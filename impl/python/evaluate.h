// Gives pending elements their values.
#pragma once

#include "pending.h"

namespace abebench::python {

// If it throws, each element still stands for what it did, and it can be called again.
void evaluate(Context& context);

}  // namespace abebench::python
