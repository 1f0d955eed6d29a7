// Each curve on each field back end, as a test parameter.
#pragma once

#include "abebench/pairing/groups.h"
#include "support.h"

namespace abebench::pairing {

inline std::vector<const Groups*> all_groups() {
  std::vector<const Groups*> all;
  for (const Curve curve : kCurves) {
    for (const Backend backend : Groups::backends()) all.push_back(&Groups::of(curve, backend));
  }
  return all;
}

class OnEachGroups : public testing::TestWithParam<const Groups*> {
 protected:
  const Groups& groups = *GetParam();
  Rng rng = Rng::from_seed("groups");
};

#define ON_EACH_GROUPS(suite)                                                                 \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(pairing::all_groups()), [](auto info) { \
    return (info.param->curve() == pairing::Curve::bn254 ? "bn254_" : "bls12_381_") +         \
           std::string(name_of(info.param->backend()));                                       \
  })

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
