// Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Waters : Subject, abe::Waters {};

}  // namespace abebench::driver
