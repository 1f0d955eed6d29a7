// The two tasks of ElGamal in G1.
#include "abebench/schemes/g1_elgamal.h"

#include "driver/pairing/primitives.h"

namespace abebench::driver {
namespace {

struct G1Elgamal : Subject {
  static constexpr auto encrypt = g1_elgamal::encrypt;
  static constexpr auto decrypt = g1_elgamal::decrypt;
};

template <class S>
Json measure_g1_elgamal(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const pairing::Groups& groups = groups_for(job);
  const auto user = g1_elgamal::keygen(groups, rng), stranger = g1_elgamal::keygen(groups, rng);
  const pairing::G1 M = groups.random(rng) * groups.p();
  const auto c = S::encrypt(groups, user.pub, M, rng);

  report.check("round_trip", S::decrypt(user.secret, c) == M, "the right key must decrypt");
  report.check("wrong_key", S::decrypt(stranger.secret, c) != M, "another key must not");
  check_stored<S>(report, groups, "secret_key", user.secret);
  check_stored<S>(report, groups, "public_key", user.pub);
  check_stored<S>(report, groups, "ciphertext", c);

  // The first function is timed. The second checks each of its outputs, off the clock.
  report.time(
      "encrypt", job.budget_s / 2, [&](size_t) { return S::encrypt(groups, user.pub, M, rng); },
      [&](size_t, const auto& output) { return S::decrypt(user.secret, output) == M; });
  report.time(
      "decrypt", job.budget_s / 2, [&](size_t) { return S::decrypt(user.secret, c); },
      [&](size_t, const pairing::G1& output) { return output == M; });
  return report.finish();
}

void g1_elgamal_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const pairing::Groups& groups = groups_for(job);
  const auto [secret, pub] = g1_elgamal::keygen(groups, rng);
  emit(VectorLine{{{"params", job.params()}, {"P", to_json(groups.p())}}}.add(secret, pub).json);
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const pairing::G1 M = groups.random(rng) * groups.p();
    emit(VectorLine{{{"M", to_json(M)}}}.add(g1_elgamal::encrypt(groups, pub, M, rng)).json);
  }
}

}  // namespace

Scheme g1_elgamal_tasks() { return {measure_g1_elgamal<G1Elgamal>, g1_elgamal_vectors}; }

}  // namespace abebench::driver
