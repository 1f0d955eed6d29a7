// Waters' CP-ABE, as cpabe.h sees it.
#pragma once

#include "abebench/schemes/waters.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

struct Waters : Subject {
  ABEBENCH_ABE_MEMBERS("waters", waters)
  static constexpr auto admit = waters::admit;
  static pairing::Gt some_element(const auto& pub) { return pub.Y; }
};

}  // namespace abebench::driver
