#include "driver/pairing/fabeo.h"

namespace abebench::driver {

Scheme fabeo_tasks() { return {measure_cpabe<Fabeo>, cpabe_vectors<Fabeo>}; }
Scheme fabeo_kp_tasks() { return {measure_cpabe<FabeoKp>, cpabe_vectors<FabeoKp>}; }

}  // namespace abebench::driver
