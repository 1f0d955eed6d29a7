#pragma once

#include <map>
#include <string>

#include "driver/protocol/job.h"

namespace abebench::driver {

// Every scheme that this driver offers, by name.
const std::map<std::string, Scheme>& schemes();

}  // namespace abebench::driver
