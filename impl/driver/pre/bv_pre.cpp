#include "driver/pre/bv_pre.h"

#include "driver/pre/bv_hra.h"

namespace abebench::driver {

void bv_vectors(Job& job, const Emit& emit) {
  if (is_hra(job))
    hra_vectors(job, emit);
  else
    pre_vectors<BvPre>(job, emit);
}

Scheme bv_pre_tasks() {
  return {[](Job& job) { return is_hra(job) ? measure_pre<BvHra>(job) : measure_pre<BvPre>(job); },
          bv_vectors};
}

}  // namespace abebench::driver
