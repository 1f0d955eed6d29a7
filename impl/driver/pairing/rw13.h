// Rouselakis and Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/rw13.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Rw13 : Subject {
  ABEBENCH_ABE_MEMBERS("rw13", rw13)
  static pairing::Gt some_element(const auto& pub) { return pub.T; }
};

}  // namespace abebench::driver
