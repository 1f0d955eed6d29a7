// The `aes-ctr` scheme: the cipher alone, on data in memory.
#pragma once

#include "abebench/core/aes.h"
#include "driver/checks/checks.h"

namespace abebench::driver {

struct Aes : Subject {
  // The one that the job's `cipher` and back end name.
  static std::unique_ptr<Ctr> cipher(Job& job, const AesBlock& key);
};

using MakeCtr = decltype(&Aes::cipher);

Json measure_aes_with(Job& job, MakeCtr make);

template <class S>
Json measure_aes(Job& job) {
  return measure_aes_with(job, S::cipher);
}

void aes_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
