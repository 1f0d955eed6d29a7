// The measure and vectors tasks of the lattice CP-ABE.
#pragma once

#include "abebench/sampling/uniform.h"
#include "abebench/schemes/lattice_cpabe.h"
#include "driver/trapdoor/checks.h"

namespace abebench::driver {

struct LatticeCpabe : Subject {
  using Params = lattice_cpabe::Params;
  static constexpr auto setup = lattice_cpabe::setup;
  static constexpr auto keygen = lattice_cpabe::keygen;
  static constexpr auto decrypt = lattice_cpabe::decrypt;
};

lattice_cpabe::Params read_cpabe_params(Job& job);

// A random user, a policy that the user satisfies, and a message.
struct Request {
  // Leaves `wildcards` random attributes out of the policy.
  Request(const lattice_cpabe::Params& params, size_t wildcards, Rng& rng);
  // The user, less what the policy asks of one attribute.
  lattice_cpabe::Attributes failing_at(size_t i) const;

  lattice_cpabe::Attributes Y;
  lattice_cpabe::Policy W;
  std::vector<size_t> named;  // The attributes in the policy, in random order.
  Message mu;
};

void lattice_cpabe_vectors(Job& job, const Emit& emit);

// The policies have a third of the attributes as wildcards, whatever the timed ones have.
template <class S>
void check_cpabe(Report& report, const lattice_cpabe::Params& params,
                 const lattice_cpabe::KeyPair& system, size_t trials, Rng& rng) {
  const auto keygen = [&](const lattice_cpabe::Attributes& Y) {
    return S::keygen(params, system.master, system.pub, Y, rng);
  };
  DecryptionMeter decryptions(params);
  WidthMeter widths(params);
  GuessCounter unsatisfied, pooled;
  for (size_t trial = 0; trial < trials; ++trial) {
    const Request r(params, params.attributes() / 3, rng);
    const auto c = lattice_cpabe::encrypt(params, system.pub, r.W, r.mu, rng);
    const auto key = keygen(r.Y);
    decryptions.add(S::decrypt(key, c) == r.mu, phase(key, c), r.mu);
    widths.add(key.omega_A);
    widths.add(key.omega[r.named[0]]);
    if (trial * params.ring().n() >= 1024) continue;  // The negative checks have seen enough.

    // Two users who each fail at one attribute: alone with no test of the policy, then together.
    const size_t i = r.named.front(), j = r.named.back();
    lattice_cpabe::SecretKey first = keygen(r.failing_at(i));
    report.check("policy_test", !S::decrypt(first, c),
                 "a key that fails the policy must be refused");
    unsatisfied.add(dual_regev::decode(phase(first, c)), r.mu);
    first.Y = r.Y;
    first.omega[i] = i == j ? key.omega[i] : keygen(r.failing_at(j)).omega[i];
    pooled.add(dual_regev::decode(phase(first, c)), r.mu);
  }
  decryptions.report(report);
  widths.report(report);
  unsatisfied.report(report, "unsatisfied_policy", 2);
  pooled.report(report, "pooled_keys", 2);
}

template <class S>
void check_cpabe_objects(Report& report, const lattice_cpabe::Params& params,
                         const lattice_cpabe::KeyPair& system, size_t wildcards, Rng& rng) {
  const auto& [master, pub] = system;
  const Request timed(params, wildcards, rng), widest(params, params.attributes() - 1, rng);
  check_stored<S>(report, params, "master_key", master);
  check_stored<S>(report, params, "public_key", pub);
  check_stored<S>(report, params, "secret_key",
                  lattice_cpabe::keygen(params, master, pub, timed.Y, rng));
  check_stored<S>(report, params, "ciphertext",
                  lattice_cpabe::encrypt(params, pub, timed.W, timed.mu, rng));
  check_stored<S>(report, params, "largest_ciphertext",
                  lattice_cpabe::encrypt(params, pub, widest.W, widest.mu, rng));
}

template <class S>
void time_cpabe(Report& report, const lattice_cpabe::Params& params,
                const lattice_cpabe::KeyPair& system, size_t wildcards, double budget_s, Rng& rng) {
  const auto keygen = [&](const lattice_cpabe::KeyPair& keys, const Request& r) {
    return S::keygen(params, keys.master, keys.pub, r.Y, rng);
  };
  const auto encrypt = [&](const lattice_cpabe::KeyPair& keys, const Request& r) {
    return lattice_cpabe::encrypt(params, keys.pub, r.W, r.mu, rng);
  };
  struct User {
    Request r;
    lattice_cpabe::SecretKey key;
    lattice_cpabe::Ciphertext c;
  };
  std::vector<User> users;
  while (users.size() < 2) {
    const Request r(params, wildcards, rng);
    users.push_back({r, keygen(system, r), encrypt(system, r)});
  }
  const auto user = [&](size_t i) -> const User& { return users[i % users.size()]; };
  const auto opens = [&](size_t i, const lattice_cpabe::SecretKey& key,
                         const lattice_cpabe::Ciphertext& c) {
    return S::decrypt(key, c) == user(i).r.mu;
  };
  const double share = budget_s / 4;

  report.time(
      "setup", share, [&](size_t) { return S::setup(params, rng); },
      [&](size_t i, const lattice_cpabe::KeyPair& fresh) {
        const auto key = keygen(fresh, user(i).r);
        return opens(i, key, encrypt(fresh, user(i).r));
      });
  report.time(
      "keygen", share, [&](size_t i) { return keygen(system, user(i).r); },
      [&](size_t i, const lattice_cpabe::SecretKey& key) { return opens(i, key, user(i).c); });
  report.time(
      "encrypt", share, [&](size_t i) { return encrypt(system, user(i).r); },
      [&](size_t i, const lattice_cpabe::Ciphertext& c) { return opens(i, user(i).key, c); });
  report.time(
      "decrypt", share, [&](size_t i) { return S::decrypt(user(i).key, user(i).c); },
      [&](size_t i, const std::optional<Message>& mu) { return mu == user(i).r.mu; });
}

template <class S>
Json measure_lattice_cpabe(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const auto params = report.precompute([&] { return read_cpabe_params(job); });
  const size_t wildcards = job.integer("wildcards", 0, params.attributes());

  const lattice_cpabe::KeyPair system = S::setup(params, rng);
  check_cpabe<S>(report, params, system, trial_count(job, params, 2 + params.attributes()), rng);
  if (job.round == 0) check_cpabe_objects<S>(report, params, system, wildcards, rng);
  if (report.passed()) time_cpabe<S>(report, params, system, wildcards, job.budget_s, rng);
  return report.finish();
}

}  // namespace abebench::driver
