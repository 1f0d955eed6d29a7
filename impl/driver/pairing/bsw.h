// Bethencourt, Sahai and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/bsw.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Bsw : Subject {
  ABEBENCH_ABE_MEMBERS("bsw", bsw)
  static pairing::Gt some_element(const auto& pub) { return pub.Y; }
};

}  // namespace abebench::driver
