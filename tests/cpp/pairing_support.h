// Each curve on each field back end, as a test parameter.
#pragma once

#include "abebench/pairing/groups.h"
#include "support.h"

namespace abebench::pairing {

const Groups& plain_lane_groups(Curve curve);

inline std::vector<const Groups*> all_groups() {
  std::vector<const Groups*> all;
  for (const Curve curve : kCurves) {
    for (const Backend backend : Groups::backends()) all.push_back(&Groups::of(curve, backend));
  }
  return all;
}

// The library's own tests also take the IFMA back end on plain lanes, which is slow.
inline std::vector<const Groups*> all_arithmetic() {
  std::vector<const Groups*> all = all_groups();
#ifdef HAS_PLAIN_LANES
  for (const Curve curve : kCurves) all.push_back(&plain_lane_groups(curve));
#endif
  return all;
}

inline std::string test_name(const testing::TestParamInfo<const Groups*>& info) {
  return (info.param->curve() == Curve::bn254 ? "bn254_" : "bls12_381_") +
         std::string(info.index < all_groups().size() ? name_of(info.param->backend())
                                                      : "plain_lanes");
}

class OnEachGroups : public testing::TestWithParam<const Groups*> {
 protected:
  const Groups& groups = *GetParam();
  Rng rng = Rng::from_seed("groups");
};

#define ON_EACH_GROUPS(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(pairing::all_groups()), pairing::test_name)
#define ON_EACH_ARITHMETIC(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(all_arithmetic()), test_name)

// The message of the error of this type that the function throws.
template <class Error>
std::string error_from(auto function) {
  try {
    function();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace abebench::pairing
