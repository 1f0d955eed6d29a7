#include "driver/pairing/fabeo.h"

#include "driver/pairing/kem.h"

namespace abebench::driver {

Scheme fabeo_tasks() { return cpabe_tasks<Fabeo>(); }
Scheme fabeo_kp_tasks() { return cpabe_tasks<FabeoKp>(); }

}  // namespace abebench::driver
