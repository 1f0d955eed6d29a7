// The `cpabe-file` scheme: whole files in a temporary folder, under an AND of some attributes.
#pragma once

#include "driver/checks/checks.h"
#include "driver/toolkit/toolkit.h"

namespace abebench::driver {

struct Files : Subject {
  // What is measured, given the toolkit that the job asks for.
  static std::unique_ptr<Toolkit> toolkit(std::unique_ptr<Toolkit> asked_for) { return asked_for; }
};

using WrapToolkit = decltype(&Files::toolkit);

Json measure_files_with(Job& job, WrapToolkit wrap);

template <class S>
Json measure_files(Job& job) {
  return measure_files_with(job, S::toolkit);
}

void file_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
