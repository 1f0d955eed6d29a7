// Stopping a long call early, as at Ctrl-C.
#pragma once

#include <stdexcept>

namespace abebench {

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// While this lives, the library's calls on this thread ask `is_wanted` every so often. Once it has
// said yes, they throw Interrupted.
class Interruptible {
 public:
  explicit Interruptible(bool (*is_wanted)());
  Interruptible(const Interruptible&) = delete;
  ~Interruptible();

  // Throws Interrupted if that is wanted. Drawing, hashing, storing, reading and the parallel loops
  // call it, so a scheme need not.
  static void poll();

 private:
  bool (*is_wanted_)();
  bool wanted_ = false;
  Interruptible* outer_;
};

}  // namespace abebench
