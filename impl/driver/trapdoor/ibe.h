// The measure and vectors tasks of the IBE.
#pragma once

#include "abebench/sampling/uniform.h"
#include "abebench/schemes/ibe.h"
#include "driver/trapdoor/checks.h"

namespace abebench::driver {

struct Ibe : Subject {
  using Params = ibe::Params;
  static constexpr auto keygen = ibe::keygen;
  static constexpr auto encrypt = ibe::encrypt;
};

inline std::string identity(size_t i) { return "user " + std::to_string(i); }

void ibe_vectors(Job& job, const Emit& emit);

// Each trial has a fresh authority.
template <class S>
void check_ibe(Report& report, const ibe::Params& params, size_t trials, Rng& rng) {
  DecryptionMeter decryptions(params);
  WidthMeter widths(params);
  GuessCounter other_identity;
  for (size_t trial = 0; trial < trials; ++trial) {
    ibe::Authority authority = ibe::setup(params, rng);
    const std::string id = identity(trial);
    const auto key = S::keygen(params, authority, id, rng);
    const Message mu = sample_below(params.ring().n(), 2, rng);
    const auto c = S::encrypt(params, authority.public_key(), id, mu, rng);
    decryptions.add(decrypt(key, c) == mu, phase(key, c), mu);
    widths.add(key.omega);
    other_identity.add(decrypt(S::keygen(params, authority, identity(trial + 1), rng), c), mu);
    report.check("same_key", S::keygen(params, authority, id, rng) == key,
                 "a repeated identity must get the key that it got before");
  }
  decryptions.report(report);
  widths.report(report);
  other_identity.report(report, "other_identity", 2);
}

template <class S>
void time_ibe(Report& report, const ibe::Params& params, ibe::Authority authority, double budget_s,
              Rng& rng) {
  const ibe::PublicKey pub = authority.public_key();
  struct User {
    std::string id;
    Message mu;
    ibe::SecretKey key;
    ibe::Ciphertext c;
  };
  std::vector<User> users;
  while (users.size() < 4) {
    const std::string id = identity(users.size());
    const Message mu = sample_below(params.ring().n(), 2, rng);
    users.push_back(
        {id, mu, S::keygen(params, authority, id, rng), S::encrypt(params, pub, id, mu, rng)});
  }
  const auto user = [&](size_t i) -> const User& { return users[i % users.size()]; };

  // Every timed identity is new. The record of issued keys is emptied off the clock, to bound
  // memory.
  size_t next = users.size();
  const auto new_id = [&](size_t) { return identity(next++); };
  using Issued = std::pair<std::string, ibe::SecretKey>;
  const auto works = [&](size_t i, const Issued& issued) {
    authority.issued.clear();
    return decrypt(issued.second, S::encrypt(params, pub, issued.first, user(i).mu, rng)) ==
           user(i).mu;
  };
  const auto offline = [&](size_t) { return ibe::keygen_offline(params, authority, rng); };
  const auto online = [&](const std::string& id, Perturbation& p) {
    return Issued(id, ibe::keygen_online(params, authority, id, std::move(p), rng));
  };
  const double share = budget_s / 6;

  report.time(
      "setup", share, [&](size_t) { return ibe::setup(params, rng); },
      [&](size_t i, ibe::Authority& fresh) {
        const auto c = S::encrypt(params, fresh.public_key(), user(i).id, user(i).mu, rng);
        return decrypt(S::keygen(params, fresh, user(i).id, rng), c) == user(i).mu;
      });
  report.time(
      "keygen", share, new_id,
      [&](const std::string& id) { return Issued(id, S::keygen(params, authority, id, rng)); },
      works);
  report.time("keygen_offline", share, offline,
              [&](size_t i, Perturbation& p) { return works(i, online(new_id(i), p)); });
  report.time(
      "keygen_online", share, [&](size_t i) { return std::pair(new_id(i), offline(i)); },
      [&](auto input) { return online(input.first, input.second); }, works);
  report.time(
      "encrypt", share,
      [&](size_t i) { return S::encrypt(params, pub, user(i).id, user(i).mu, rng); },
      [&](size_t i, const ibe::Ciphertext& c) { return decrypt(user(i).key, c) == user(i).mu; });
  report.time(
      "decrypt", share, [&](size_t i) { return decrypt(user(i).key, user(i).c); },
      [&](size_t i, const Message& mu) { return mu == user(i).mu; });
}

template <class S>
Json measure_ibe(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const auto params = report.precompute([&] { return read_trapdoor_params(job); });

  check_ibe<S>(report, params, trial_count(job, params, 3), rng);
  ibe::Authority authority = ibe::setup(params, rng);
  if (job.round == 0) {  // Every round would find the same.
    const ibe::PublicKey pub = authority.public_key();
    const Message mu(params.ring().n(), 1);
    check_stored<S>(report, params, "public_key", pub);
    check_stored<S>(report, params, "secret_key", ibe::keygen(params, authority, identity(0), rng));
    check_stored<S>(report, params, "authority", authority);
    check_stored<S>(report, params, "ciphertext", ibe::encrypt(params, pub, identity(0), mu, rng));
  }
  if (report.passed()) time_ibe<S>(report, params, std::move(authority), job.budget_s, rng);
  return report.finish();
}

}  // namespace abebench::driver
