// BV-PRE, as the benchmark of proxy re-encryption sees it.
#pragma once

#include "abebench/schemes/bv_pre.h"
#include "driver/pre/bench.h"

namespace abebench::driver {

struct BvPre : Subject {
  using Params = bv_pre::Params;
  using KeyPair = bv_pre::KeyPair;
  using ReKey = bv_pre::ReKey;
  using Ciphertext = bv_pre::Ciphertext;

  static constexpr auto keygen = bv_pre::keygen;
  static constexpr auto encrypt = bv_pre::encrypt;
  static constexpr auto reencrypt = bv_pre::reencrypt;
  static constexpr auto decompose = bv_pre::decompose;
  static constexpr auto switch_key = bv_pre::switch_key;
  static constexpr auto decrypt = bv_pre::decrypt;

  static Params params(Job&, std::shared_ptr<const Ring> ring, PreParams::Literal literal) {
    return {std::move(ring), literal};
  }
  // Each delegation needs a Preprocess of its own, so that is part of its cost.
  static ReKey rekeygen(const Params& params, const KeyPair& from, const KeyPair& to, Rng& rng) {
    return bv_pre::rekeygen(params, from.secret, bv_pre::preprocess(params, to.secret, rng));
  }
};

// Of the published form or the flooded one, by the job's notion.
void bv_vectors(Job& job, const Emit& emit);

}  // namespace abebench::driver
