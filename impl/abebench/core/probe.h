// Tells whether a core is running at its full speed, without looking at the work that is timed on
// it. docs/method.md says how the harness uses the readings.
#pragma once

namespace abebench {

// The times of two fixed loops, of about 3 microseconds each.
struct Look {
  // Fills the core's issue slots. It rises when a sibling thread takes some, or the clock falls.
  double probe_ns;
  // Waits for one product at a time. It follows the clock, and hardly feels a sibling.
  double chain_ns;
};

// Looks at the core that the calling thread is on. It is safe in a signal handler.
Look look_at_core();

}  // namespace abebench
