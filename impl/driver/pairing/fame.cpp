#include "driver/pairing/fame.h"

#include "driver/pairing/kem.h"

namespace abebench::driver {

Scheme fame_tasks() { return cpabe_tasks<Fame>(); }
Scheme fame_kp_tasks() { return cpabe_tasks<FameKp>(); }

}  // namespace abebench::driver
