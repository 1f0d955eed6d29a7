// The checks that several schemes share.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "abebench/core/envelope.h"
#include "abebench/core/error.h"
#include "abebench/schemes/fields.h"
#include "abebench/schemes/message.h"
#include "driver/checks/noise.h"
#include "driver/timing/report.h"

namespace abebench::driver {

// The base of every subject: a struct that names the functions which a benchmark calls. The
// benchmark is a template over it. This is the one way to plant a fault: a test derives from the
// subject, hides one function with a faulty one, and sees the check for that fault fail.
struct Subject {
  template <class Object>
  static Object deserialise(const ParamsOf<Object>& params, const Bytes& bytes) {
    return abebench::deserialise<Object>(params, bytes);
  }
};

// The trials of a lattice scheme's checks: the job's number, or else `affordable`, up to 100. That
// is judged from the parameters and not from a clock, so that a seed fixes the results. They cover
// at least 256 coefficients, or the negative checks could not fail.
inline size_t trial_count(const Job& job, size_t n, size_t affordable) {
  const size_t trials = job.trials > 0 ? job.trials : std::clamp<size_t>(affordable, 1, 100);
  return std::max(trials, (n + 255) / n);
}

// Counts the coefficients that an attempt to decrypt gets right, where it should do no better
// than guessing. Comparing whole messages would miss a leak of a part, and misfire at a small n.
class GuessCounter {
 public:
  void add(const Message& attempt, const Message& m) {
    for (size_t i = 0; i < m.size(); ++i) right_ += attempt[i] == m[i];
    total_ += m.size();
  }

  // Hoeffding's bound: an honest scheme fails this with a probability below 2^-40.
  void report(Report& report, const char* name, int64_t p) const {
    const double limit = static_cast<double>(total_) / p + std::sqrt(total_ * 20 * std::log(2.0));
    report.check(name, right_ <= limit,
                 std::to_string(right_) + " of " + std::to_string(total_) +
                     " coefficients right; guessing gets 1 in " + std::to_string(p));
  }

 private:
  size_t right_ = 0, total_ = 0;
};

inline void report_noise(Report& report, const NoiseMeter& noise, size_t failures, size_t trials) {
  report["failures"] = {{"count", failures}, {"trials", trials}};
  report["noise_margin_bits"] = noise.margin_bits();
  report["noise_rms_bits"] = noise.rms_bits();
}

// Checks that the object reads back from its bytes, and reports their number as its size.
template <class S, class Object>
void check_stored(Report& report, const ParamsOf<Object>& params, const char* name,
                  const Object& object) {
  Bytes bytes = serialise(params, object);
  report["sizes"][name] = bytes.size();
  bool right = S::template deserialise<Object>(params, bytes) == object;
  bytes[bytes.size() / 2] ^= std::byte{1};
  try {
    S::template deserialise<Object>(params, bytes);
    right = false;
  } catch (const FormatError&) {
  }
  report.check("serialisation", right,
               right ? "objects read back equal, and damaged ones are refused"
                     : std::string("the ") + name + " reads back wrongly, or despite damage");
}

}  // namespace abebench::driver
