#include "driver/pre/bv_pre.h"

namespace abebench::driver {

Scheme bv_pre_tasks() { return {measure_pre<BvPre>, pre_vectors<BvPre>}; }

}  // namespace abebench::driver
