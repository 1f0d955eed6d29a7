// FABEO's two forms, as cpabe.h sees them.
#pragma once

#include "abebench/schemes/fabeo.h"
#include "abebench/schemes/fabeo_kp.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Fabeo : Subject {
  ABEBENCH_ABE_MEMBERS("fabeo", fabeo)
  static pairing::Gt some_element(const auto& pub) { return pub.T; }
};

struct FabeoKp : Subject {
  ABEBENCH_ABE_MEMBERS("fabeo-kp", fabeo_kp)
  static pairing::Gt some_element(const auto& pub) { return pub.T; }
};

}  // namespace abebench::driver
