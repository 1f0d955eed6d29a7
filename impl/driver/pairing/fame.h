// FAME's two forms, as cpabe.h sees them.
#pragma once

#include "abebench/schemes/fame.h"
#include "abebench/schemes/fame_kp.h"
#include "driver/pairing/cpabe.h"

namespace abebench::driver {

inline void show(VectorLine& line, const std::string& name, fame_base::Uses uses) {
  line.json[name] = uses.count;
}

inline void show(VectorLine& line, const std::string& name, const fame_base::Copies& copies) {
  show(line, name, copies.triples);
}

struct Fame : Subject {
  ABEBENCH_ABE_MEMBERS("fame", fame)
  static pairing::Gt some_element(const auto& pub) { return pub.T[0]; }
};

struct FameKp : Subject {
  ABEBENCH_ABE_MEMBERS("fame-kp", fame_kp)
  static pairing::Gt some_element(const auto& pub) { return pub.T[0]; }
};

}  // namespace abebench::driver
