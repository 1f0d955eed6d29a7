#include "driver/pairing/waters.h"

namespace abebench::driver {

Scheme waters_tasks() { return {measure_cpabe<Waters>, cpabe_vectors<Waters>}; }

}  // namespace abebench::driver
