// NTRU-ABD-PRE, as the benchmark of proxy re-encryption sees it.
#pragma once

#include "abebench/schemes/ntru_pre.h"
#include "driver/pre/bench.h"

namespace abebench::driver {

struct NtruPre : Subject {
  using Params = ntru_pre::Params;
  using KeyPair = ntru_pre::KeyPair;
  using ReKey = ntru_pre::ReKey;
  using Ciphertext = ntru_pre::Ciphertext;

  static constexpr auto keygen = ntru_pre::keygen;
  static constexpr auto encrypt = ntru_pre::encrypt;
  static constexpr auto reencrypt = ntru_pre::reencrypt;
  static constexpr auto decompose = ntru_pre::decompose;
  static constexpr auto switch_key = ntru_pre::switch_key;
  static constexpr auto decrypt = ntru_pre::decrypt;

  static Params params(Job& job, std::shared_ptr<const Ring> ring, PreParams::Literal literal) {
    Params params(std::move(ring), literal, job.real("sigma_k"));
    job.resolve("sigma_k", params.sigma_k());
    return params;
  }
  static ReKey rekeygen(const Params& params, const KeyPair& from, const KeyPair& to, Rng& rng) {
    return ntru_pre::rekeygen(params, from.secret, to.pub, rng);
  }
};

}  // namespace abebench::driver
