#include "driver/pairing/bsw.h"

#include "driver/pairing/kem.h"

namespace abebench::driver {

Scheme bsw_tasks() { return cpabe_tasks<Bsw>(); }

}  // namespace abebench::driver
