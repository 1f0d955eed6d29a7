// Where and how this process runs.
#pragma once

#include "driver/protocol/job.h"

namespace abebench::driver {

Json provenance();
Json device_provenance();
// Null where the system does not say.
Json peak_rss_bytes();

}  // namespace abebench::driver
