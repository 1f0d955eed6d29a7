// A curve's groups with a source of randomness: what a PairingGroup stands on.
#pragma once

#include "elements.h"

namespace abebench::python {

class Engine {
 public:
  // The groups must live as long as the program. Without a stream of its own, each draw is seeded
  // by the operating system, so that a forked process never repeats its parent.
  Engine(const Groups& groups, std::optional<Rng> rng) : groups(groups), rng_(std::move(rng)) {}

  // Returns use(Rng&).
  auto drawing(auto use) {
    if (rng_) return use(*rng_);
    Rng fresh = Rng::from_os();
    return use(fresh);
  }

  const Groups& groups;

 private:
  std::optional<Rng> rng_;
};

}  // namespace abebench::python
