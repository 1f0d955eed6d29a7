// The pairing library's primitives as a scheme, and what the schemes on it share.
#pragma once

#include "abebench/pairing/groups.h"
#include "driver/checks/checks.h"
#include "driver/checks/vectors.h"

namespace abebench::driver {

// From `curve` and the back end. It sets the job's back end to the one that runs.
const pairing::Groups& groups_for(Job& job);

// [x, y], with a coordinate in Fp2 as [x0, x1]; or the 12 coefficients of an element of GT.
Json to_json(const pairing::G1& p);
Json to_json(const pairing::G2& q);
Json to_json(const pairing::Gt& g);
Json to_json(const pairing::Scalar& k);

template <size_t K>
void show(VectorLine& line, const std::string& name, const pairing::Element<K>& a) {
  line.json[name] = to_json(a);
}

inline void show(VectorLine& line, const std::string& name, const pairing::Scalar& k) {
  line.json[name] = to_json(k);
}

struct Pairing : Subject {
  static constexpr auto groups = groups_for;
};

Json measure_pairing_with(Job& job, const pairing::Groups& groups);

template <class S>
Json measure_pairing(Job& job) {
  return measure_pairing_with(job, S::groups(job));
}

void pairing_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
