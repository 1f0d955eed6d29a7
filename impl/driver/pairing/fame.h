// FAME's two forms, as cpabe.h sees them.
#pragma once

#include "driver/pairing/cpabe.h"

namespace abebench::driver {

inline void show(VectorLine& line, const std::string& name, fame_base::Uses uses) {
  line.json[name] = uses.count;
}

inline void show(VectorLine& line, const std::string& name, const fame_base::Copies& copies) {
  show(line, name, copies.triples);
}

struct Fame : Subject, abe::Fame {};

struct FameKp : Subject, abe::FameKp {};

}  // namespace abebench::driver
