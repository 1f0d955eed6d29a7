// The `aes-ctr` scheme: the cipher alone, on data in memory.
#pragma once

#include "abebench/core/aes.h"
#include "driver/job.h"

namespace abebench::driver {

// Tests plant faults through `make`. By default, the job's back end gives the cipher.
using MakeCtr = std::function<std::unique_ptr<Ctr>(const AesBlock& key)>;
Json measure_aes(Job& job, MakeCtr make);
void aes_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
