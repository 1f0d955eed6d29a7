// The task check-device: every kernel of the CUDA back end against the CPU's code, bit for bit. It
// is in the driver so that it can run on a node that has no test framework.
#pragma once

#include "driver/protocol/job.h"

namespace abebench::driver {

// A record's checks and status. The size "small" has the edge cases, and suits a sanitizer. The
// size "paper" has the KP-ABE paper's rows, and begins with its largest gate, for a profiler.
Json check_device(const std::string& size);

}  // namespace abebench::driver
