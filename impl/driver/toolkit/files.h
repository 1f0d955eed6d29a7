// The `cpabe-file` scheme: whole files in a temporary folder, under an AND of some attributes.
#pragma once

#include "driver/job.h"
#include "driver/toolkit/toolkit.h"

namespace abebench::driver {

// Tests plant faults by wrapping the toolkit that the job asks for.
using WrapToolkit = std::function<std::unique_ptr<Toolkit>(std::unique_ptr<Toolkit>)>;
Json measure_files(Job& job, const WrapToolkit& wrap);
void file_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
