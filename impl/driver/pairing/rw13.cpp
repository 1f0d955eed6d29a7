#include "driver/pairing/rw13.h"

namespace abebench::driver {

Scheme rw13_tasks() { return {measure_cpabe<Rw13>, cpabe_vectors<Rw13>}; }

}  // namespace abebench::driver
