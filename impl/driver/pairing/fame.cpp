#include "driver/pairing/fame.h"

namespace abebench::driver {

Scheme fame_tasks() { return {measure_cpabe<Fame>, cpabe_vectors<Fame>}; }
Scheme fame_kp_tasks() { return {measure_cpabe<FameKp>, cpabe_vectors<FameKp>}; }

}  // namespace abebench::driver
