#include "driver/pre/ntru_pre.h"

namespace abebench::driver {

Scheme ntru_pre_tasks() { return {measure_pre<NtruPre>, pre_vectors<NtruPre>}; }

}  // namespace abebench::driver
