// The measure and vectors tasks of GPV signatures.
#pragma once

#include "abebench/schemes/gpv.h"
#include "driver/trapdoor/checks.h"

namespace abebench::driver {

struct Gpv : Subject {
  using Params = gpv::Params;
  static constexpr auto sign = gpv::sign;
  static constexpr auto verify = gpv::verify;
};

using Document = std::array<std::byte, 32>;
Document random_document(Rng& rng);

// Other solutions of the equation that `signature` solves, each too long in its own way.
std::vector<gpv::Signature> long_solutions(const gpv::Params& params, const gpv::SecretKey& key,
                                           gpv::View message, const gpv::Signature& signature,
                                           Rng& rng);

void gpv_vectors(Job& job, const Emit& emit);

// Each trial has fresh keys.
template <class S>
void check_gpv(Report& report, const gpv::Params& params, size_t trials, Rng& rng) {
  WidthMeter widths(params);
  gpv::PublicKey stranger = gpv::keygen(params, rng).pub;
  for (size_t trial = 0; trial < trials; ++trial) {
    const auto [secret, pub] = gpv::keygen(params, rng);
    Document message = random_document(rng);
    const auto signature = S::sign(params, secret, message, rng);
    widths.add(signature.x);
    report.check("round_trip", S::verify(params, pub, message, signature),
                 "a signature must verify");
    report.check("salted", S::sign(params, secret, message, rng).salt != signature.salt,
                 "signing a message again must solve for another target");
    report.check("wrong_key", !S::verify(params, std::exchange(stranger, pub), message, signature),
                 "another user's public key must refuse a signature");
    for (const auto& forged : long_solutions(params, secret, message, signature, rng)) {
      report.check("long_solution", !S::verify(params, pub, message, forged),
                   "a long solution of A x = h must be refused");
    }
    message[trial % message.size()] ^= std::byte{1};
    report.check("changed_message", !S::verify(params, pub, message, signature),
                 "a message with one bit changed must be refused");
  }
  widths.report(report);
}

template <class S>
void time_gpv(Report& report, const gpv::Params& params, const gpv::KeyPair& user, double budget_s,
              Rng& rng) {
  std::vector<std::pair<Document, gpv::Signature>> samples;
  while (samples.size() < 4) {
    const Document message = random_document(rng);
    samples.emplace_back(message, S::sign(params, user.secret, message, rng));
  }
  const auto m = [&](size_t i) -> gpv::View { return samples[i % samples.size()].first; };
  const auto verifies = [&](size_t i, const gpv::Signature& signature) {
    return S::verify(params, user.pub, m(i), signature);
  };
  const auto offline = [&](size_t) { return gpv::sign_offline(params, user.secret, rng); };
  const auto online = [&](size_t i, Perturbation& p) {
    return gpv::sign_online(params, user.secret, m(i), std::move(p), rng);
  };
  const double share = budget_s / 5;

  report.time(
      "keygen", share, [&](size_t) { return gpv::keygen(params, rng); },
      [&](size_t i, const gpv::KeyPair& fresh) {
        return S::verify(params, fresh.pub, m(i), S::sign(params, fresh.secret, m(i), rng));
      });
  report.time(
      "sign", share, [&](size_t i) { return S::sign(params, user.secret, m(i), rng); }, verifies);
  report.time("sign_offline", share, offline,
              [&](size_t i, Perturbation& p) { return verifies(i, online(i, p)); });
  report.time(
      "sign_online", share, [&](size_t i) { return std::pair(i, offline(i)); },
      [&](auto input) { return online(input.first, input.second); }, verifies);
  report.time(
      "verify", share, [&](size_t i) { return verifies(i, samples[i % samples.size()].second); },
      [](size_t, bool accepted) { return accepted; });
}

template <class S>
Json measure_gpv(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const auto params = report.precompute([&] { return read_trapdoor_params(job); });

  check_gpv<S>(report, params, trial_count(job, params, 4), rng);
  const gpv::KeyPair user = gpv::keygen(params, rng);
  if (job.round == 0) {  // Every round would find the same.
    check_stored<S>(report, params, "secret_key", user.secret);
    check_stored<S>(report, params, "public_key", user.pub);
    check_stored<S>(report, params, "signature", gpv::sign(params, user.secret, {}, rng));
  }
  time_gpv<S>(report, params, user, job.budget_s, rng);
  return report.finish();
}

}  // namespace abebench::driver
