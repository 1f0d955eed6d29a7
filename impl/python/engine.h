// A curve's groups with a source of randomness: what a PairingGroup stands on.
#pragma once

#include "elements.h"

namespace abebench::python {

class Engine {
 public:
  // Without a stream of its own, each draw is seeded by the operating system, so that a forked
  // process never repeats its parent.
  Engine(Context& context, std::optional<Rng> rng) : context(context), rng_(std::move(rng)) {}

  // Returns use(Rng&).
  auto drawing(auto use) {
    if (rng_) return use(*rng_);
    Rng fresh = Rng::from_os();
    return use(fresh);
  }

  Context& context;
  const Groups& groups = context.groups;
  // Each is one object, so that its uses add up to a table.
  const InG1 p{known(context, groups.p())};
  const InG2 q{known(context, groups.q())};

 private:
  std::optional<Rng> rng_;
};

}  // namespace abebench::python
