// FABEO's two forms, as cpabe.h sees them.
#pragma once

#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Fabeo : Subject, abe::Fabeo {};

struct FabeoKp : Subject, abe::FabeoKp {};

}  // namespace abebench::driver
