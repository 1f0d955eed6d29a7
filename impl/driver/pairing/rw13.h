// Rouselakis and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Rw13 : Subject, abe::Rw13 {};

}  // namespace abebench::driver
