#include "driver/pairing/waters.h"

#include "driver/pairing/kem.h"

namespace abebench::driver {

Scheme waters_tasks() { return cpabe_tasks<Waters>(); }

}  // namespace abebench::driver
