// What a KP-ABE job works with: its parameters, its policy, a machine, and rows on a clock of their
// own.
#pragma once

#include "abebench/schemes/kpabe.h"
#include "driver/trapdoor/checks.h"

namespace abebench::driver {

// Splits an operation's time into that of its work, that of its input and output, and that of a
// device's kernels.
class SplitClock {
 public:
  struct Times {
    double work = 0, io = 0, kernels = 0;
    WorkCount count = {};
    Reading reading = {};
  };

  explicit SplitClock(RowMachine& machine) : machine_(machine) {}

  template <class Work>
  auto time(Times& times, Work work) {
    machine_.finish_ns();
    machine_.take_count();
    times_ = {};
    InterferenceMonitor monitor(InterferenceMonitor::Scope::process);
    const Stopwatch watch;
    auto output = work();
    times_.kernels += machine_.finish_ns();
    times_.work += watch.ns();
    times_.reading = monitor.finish();
    times_.count = machine_.take_count();
    times = times_;
    return output;
  }

  // Runs `work` off the operation's clock. It first waits for the machine, whose work would
  // otherwise go on unseen.
  void pause(bool is_io, const std::function<void()>& work);

 private:
  RowMachine& machine_;
  Times times_;
};

// A file that is gone when the process is, in TMPDIR. Throws if the disk has no room for so many
// rows.
kpabe::FileRows scratch_rows(const kpabe::Params& params, size_t count);

class KpabeBench {
 public:
  explicit KpabeBench(Job& job);

  kpabe::Context context(const kpabe::PublicKey& pub) const {
    return {params, pub, *machine, threads};
  }
  // In memory or on disk, as the job asks.
  std::unique_ptr<kpabe::Rows> new_rows(size_t count);
  // They follow from the policy alone, so they stay on a device that has room.
  std::unique_ptr<kpabe::Rows> new_gate_keys();
  // A random x with this f(x), if a bounded search finds one.
  std::optional<kpabe::Attributes> find_x(bool output, Rng& rng) const;
  // A random x that opens. Throws InvalidArgument if none is found.
  kpabe::Attributes opening_x(Rng& rng) const;
  // The coefficients of digits that one evaluation multiplies.
  double work() const;

  const std::optional<policy::Policy> policy;
  const kpabe::Params params;
  const policy::Circuit circuit;
  const size_t threads;
  const bool on_disk;
  const std::unique_ptr<RowMachine> machine;
  SplitClock clock;
};

void kpabe_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
