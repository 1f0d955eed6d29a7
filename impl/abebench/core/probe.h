// Tells whether a core is running at its full speed, without looking at the work that is timed on
// it. docs/method.md says how the harness uses the readings.
#pragma once

namespace abebench {

// The times of two fixed loops, of about 3 microseconds each.
struct Look {
  // The probe: independent additions that fill the core's issue slots. It slows down when a sibling
  // hardware thread is busy, or when the clock rate falls.
  double probe_ns;
  // The chain: products that each wait for the last. A lower clock rate slows it, a sibling hardly.
  double chain_ns;
};

// Looks at the core that the calling thread is on. It is safe in a signal handler.
Look look_at_core();

}  // namespace abebench
