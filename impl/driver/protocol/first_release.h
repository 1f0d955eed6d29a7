#pragma once

#include "driver/protocol/job.h"

namespace abebench::driver {

// The value that a job of the first release gets for a parameter that it omits, or null.
//
// These are part of the protocol, and never change. They are not the schemes' defaults, which are
// in their descriptors: the harness fills those in before it sends a job. A new scheme needs none.
Json value_if_omitted(const std::string& scheme, const std::string& parameter);

}  // namespace abebench::driver
