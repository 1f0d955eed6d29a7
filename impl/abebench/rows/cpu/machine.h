// The row machine of the CPU back ends. With several threads, it works on several gates at once.
#pragma once

#include "abebench/core/backend.h"
#include "abebench/rows/machine.h"

namespace abebench {

// Throws Unavailable for a back end that this CPU lacks.
std::unique_ptr<RowMachine> cpu_machine(RowShape shape, Backend backend = best_backend(),
                                        size_t threads = 1);

}  // namespace abebench
