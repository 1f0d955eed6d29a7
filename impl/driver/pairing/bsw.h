// Bethencourt, Sahai and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Bsw : Subject, abe::Bsw {};

}  // namespace abebench::driver
