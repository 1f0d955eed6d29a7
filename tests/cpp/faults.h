// Planted faults. A test derives from a subject (driver/checks/checks.h), hides one of its
// functions with a faulty one, and measures that.
#pragma once

#include "driver/checks/checks.h"
#include "support.h"

namespace abebench::driver {

// The record of a job with a fixed seed, few trials and no time to spend.
inline Json measured(Json (*measure)(Job&), const char* scheme, const Json& params,
                     int trials = 0) {
  Job job(
      {{"scheme", scheme}, {"params", params}, {"seed", 1}, {"budget_s", 0}, {"trials", trials}});
  return measure(job);
}

inline void expect_caught_by(const std::string& check, const Json& record) {
  EXPECT_EQ(record["checks"].at(check)["passed"], false) << record["checks"];
  EXPECT_TRUE(record["status"] == "failed" && record["ops"].empty());
}

}  // namespace abebench::driver
