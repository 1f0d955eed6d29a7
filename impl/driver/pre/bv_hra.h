// BV re-encryption with flooding, as the benchmark of proxy re-encryption sees it.
#pragma once

#include "abebench/schemes/bv_capsules.h"
#include "driver/pre/bench.h"

namespace abebench::driver {

// The notion is cpa unless the job gives it.
inline bool is_hra(Job& job) {
  return job.has("notion") && job.choice("notion", {"cpa", "hra"}) == "hra";
}

struct BvHra : Subject {
  using Params = bv_hra::Params;
  using KeyPair = bv_hra::KeyPair;
  using ReKey = bv_hra::ReKey;
  using Ciphertext = bv_hra::Ciphertext;

  static constexpr auto keygen = bv_hra::keygen;
  static constexpr auto encrypt = bv_hra::encrypt;
  static constexpr auto flooded = bv_hra::flooded;
  static constexpr auto reencrypt = bv_hra::reencrypt;
  static constexpr auto decrypt = bv_hra::decrypt;

  static Params params(Job& job, std::shared_ptr<const Ring> ring, PreParams::Literal literal) {
    const int bits = job.integer("flood", Flood::kMinBits, RingSpec::kMaxProductBits);
    return {std::move(ring), literal, {bits, read_hops(job)}};
  }
  static ReKey rekeygen(const Params& params, const KeyPair& from, const KeyPair& to, Rng& rng) {
    return bv_hra::rekeygen(params, from, to.pub, rng);
  }
  // Checks and times bv_capsules.h, if n is large enough for it.
  static void measure_capsules(Report& report, const Params& params, double budget_s, Rng& rng);
};

void hra_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
