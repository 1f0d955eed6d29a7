#include "driver/pairing/rw13.h"

#include "driver/pairing/kem.h"

namespace abebench::driver {

Scheme rw13_tasks() { return cpabe_tasks<Rw13>(); }

}  // namespace abebench::driver
