#include "driver/pairing/bsw.h"

namespace abebench::driver {

Scheme bsw_tasks() { return {measure_cpabe<Bsw>, cpabe_vectors<Bsw>}; }

}  // namespace abebench::driver
