// The checks that a proxy re-encryption scheme must pass before it is timed.
#pragma once

#include <string>

#include "driver/checks/checks.h"
#include "driver/pre/chain.h"
#include "driver/pre/flooding.h"

namespace abebench::driver {

// Each trial has fresh keys, so that the trials are independent.
template <class S>
void check_trials(Report& report, const typename S::Params& params, size_t hops, size_t trials,
                  Rng& rng) {
  size_t failures = 0, first_bad_hop = hops;
  GuessCounter wrong_key, backwards;
  NoiseMeter noise;
  for (size_t trial = 0; trial < trials; ++trial) {
    const Chain<S> chain(params, hops, rng);
    const auto [m, c] = chain.send(rng);
    for (size_t hop = 0; hop <= hops; ++hop) {
      if (chain.open(hop, c[hop]) == m) continue;
      ++failures;
      first_bad_hop = std::min(first_bad_hop, hop);
      break;
    }
    noise.add(phase(chain.users[hops].secret, c[hops]));

    wrong_key.add(chain.open(1, c[0]), m);
    // The key from user 0 to user 1 must not turn user 1's ciphertexts into user 0's.
    const auto for_delegatee = S::encrypt(params, chain.users[1].pub, m, rng);
    backwards.add(chain.open(0, reencrypt_in<S>(params, chain.keys[0], for_delegatee, rng)), m);
  }
  const std::string tally = std::to_string(failures) + " of " + std::to_string(trials);
  report.check("round_trip", failures == 0,
               failures == 0 ? "every message decrypts after every hop"
                             : tally + " trials decrypt wrongly, the earliest after hop " +
                                   std::to_string(first_bad_hop));
  wrong_key.report(report, "wrong_key", params.p());
  backwards.report(report, "unidirectional", params.p());
  report_noise(report, noise, failures, trials);
  if constexpr (Floods<S>) check_flooding<S>(report, params, rng);
}

template <class S>
void check_serialisation(Report& report, const Chain<S>& chain, const typename S::Ciphertext& c) {
  check_stored<S>(report, chain.params, "secret_key", chain.users[0].secret);
  check_stored<S>(report, chain.params, "public_key", chain.users[0].pub);
  check_stored<S>(report, chain.params, "rekey", chain.keys[0]);
  check_stored<S>(report, chain.params, "ciphertext", c);
}

}  // namespace abebench::driver
