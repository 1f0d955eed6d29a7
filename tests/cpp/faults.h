// Planted faults. A test derives from a subject (driver/checks/checks.h), hides one of its
// functions with a faulty one, and measures that.
#pragma once

#include "driver/checks/checks.h"
#include "support.h"

namespace abebench::driver {

// The record of a job with a fixed seed, few trials and no time to spend.
inline Json measured(Json (*measure)(Job&), const Json& params, int trials = 0) {
  Job job({{"params", params}, {"seed", 1}, {"budget_s", 0}, {"trials", trials}});
  return measure(job);
}

// These parameters, with the usual values for the KP-ABE's others.
inline Json kpabe_params(const Json& given) {
  Json params = {{"decomposition", "naf"},
                 {"noise", "independent"},
                 {"storage", "memory"},
                 {"if_short", "fail"}};
  params.update(given);
  return params;
}

inline void expect_caught_by(const std::string& check, const Json& record) {
  EXPECT_EQ(record["checks"].at(check)["passed"], false) << record["checks"];
  EXPECT_TRUE(record["status"] == "failed" && record["ops"].empty());
}

}  // namespace abebench::driver
