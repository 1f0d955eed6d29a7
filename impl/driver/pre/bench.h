// The measure and vectors tasks of a proxy re-encryption scheme.
#pragma once

#include <algorithm>

#include "driver/checks/vectors.h"
#include "driver/pre/checks.h"

namespace abebench::driver {

template <class S>
typename S::Params read_params(Job& job, RingCounts* counts = nullptr) {
  auto ring = std::make_shared<const Ring>(job.ring_spec(), job.backend, counts);
  PreParams::Literal literal;
  literal.p = job.integer("p", 2, PreParams::kMaxPlaintextModulus);
  literal.r = job.integer("r", 1, RingSpec::kMaxProductBits);
  literal.sigma = job.real("sigma").value_or(literal.sigma);
  job.resolve("sigma", literal.sigma);
  return S::params(job, std::move(ring), literal);
}

inline size_t read_hops(Job& job) { return job.integer("hops", 1, 1000); }

// About 10 ms of work by default.
inline size_t trial_count(const Job& job, const PreParams& params, size_t hops) {
  const size_t n = params.ring().n(), limbs = limbs_for(params.ring().k());
  return trial_count(job, n, 1'000'000 / (n * limbs * limbs) / (hops * (params.digits() + 4)));
}

template <class S>
Json count_operations(Job& job, Rng& rng) {
  RingCounts counts;
  const auto params = read_params<S>(job, &counts);
  const Message m = sample_below(params.ring().n(), params.p(), rng);
  Json result;
  const auto counted = [&](const char* op, auto run) {
    counts = {};
    auto output = run();
    result[op] = {{"ntt", counts.transforms}, {"vp", counts.products}};
    return output;
  };
  const auto from = S::keygen(params, rng);
  const auto to = counted("keygen", [&] { return S::keygen(params, rng); });
  const auto key = counted("rekeygen", [&] { return S::rekeygen(params, from, to, rng); });
  const auto c = counted("encrypt", [&] { return S::encrypt(params, from.pub, m, rng); });
  const auto moved = counted("reencrypt", [&] { return reencrypt_in<S>(params, key, c, rng); });
  counted("decrypt", [&] { return S::decrypt(params, to.secret, moved); });
  return result;
}

template <class S>
void time_operations(Report& report, const Chain<S>& chain, double budget_s, Rng& rng) {
  const auto& params = chain.params;
  const size_t hops = chain.keys.size();
  std::vector<typename Chain<S>::Trip> trips;
  while (trips.size() < 4) trips.push_back(chain.send(rng));
  const auto m = [&](size_t i) -> const Message& { return trips[i % trips.size()].m; };
  const auto c = [&](size_t i, size_t hop) -> const auto& {
    return trips[i % trips.size()].c[hop];
  };
  const double share = budget_s / (hops > 1 ? 7 : 6);

  report.time(
      "keygen", share, [&](size_t) { return S::keygen(params, rng); },
      [&](size_t i, const auto& user) {
        return S::decrypt(params, user.secret, S::encrypt(params, user.pub, m(i), rng)) == m(i);
      });
  report.time(
      "rekeygen", share,
      [&](size_t) { return S::rekeygen(params, chain.users[0], chain.users[1], rng); },
      [&](size_t i, const auto& key) {
        return chain.open(1, reencrypt_in<S>(params, key, c(i, 0), rng)) == m(i);
      });
  report.time(
      "encrypt", share, [&](size_t i) { return S::encrypt(params, chain.users[0].pub, m(i), rng); },
      [&](size_t i, const auto& output) { return chain.open(0, output) == m(i); });

  const auto time_reencrypt = [&](const char* op, size_t hop) {
    report.time(
        op, share,
        [&](size_t i) { return reencrypt_in<S>(params, chain.keys[hop], c(i, hop), rng); },
        [&](size_t i, const auto& output) { return chain.open(hop + 1, output) == m(i); });
  };
  const auto time_decrypt = [&](const char* op, size_t hop) {
    report.time(
        op, share, [&](size_t i) { return chain.open(hop, c(i, hop)); },
        [&](size_t i, const Message& output) { return output == m(i); });
  };
  time_reencrypt("reencrypt", 0);
  if (hops > 1) time_reencrypt("reencrypt_last", hops - 1);
  time_decrypt("decrypt_fresh", 0);
  time_decrypt("decrypt", hops);
}

template <class S>
Json measure_pre(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const auto params = report.precompute([&] { return read_params<S>(job); });
  const size_t hops = read_hops(job);

  check_trials<S>(report, params, hops, trial_count(job, params, hops), rng);
  const Chain<S> chain(params, hops, rng);
  if (job.round == 0) {  // Every round would find the same.
    report["counts"] = count_operations<S>(job, rng);
    check_serialisation(report, chain, chain.send(rng).c[0]);
  }
  if constexpr (Floods<S>) {
    time_operations(report, chain, job.budget_s / 2, rng);
    S::measure_capsules(report, params, job.budget_s / 2, rng);
  } else {
    time_operations(report, chain, job.budget_s, rng);
  }
  return report.finish();
}

template <class S>
void pre_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const auto params = read_params<S>(job);
  const Chain<S> chain(params, read_hops(job), rng);
  {
    VectorLine keys{{{"params", job.params()}}};
    const auto append = [&](const char* name, const auto& value) { keys.append(name, value); };
    for (const auto& user : chain.users) {
      for_each_field(user.secret, append);
      for_each_field(user.pub, append);
    }
    for (const auto& key : chain.keys) for_each_field(key, append);
    emit(keys.json);
  }
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const auto trip = chain.send(rng);
    Json line = {{"m", to_json(trip.m)}};
    for (const auto& c : trip.c) {  // A list of its elements, unless it has only one.
      Json elements;
      for_each_field(c, [&](const char*, const Poly& a) { elements.push_back(to_json(a)); });
      line["c"].push_back(std::move(elements.size() == 1 ? elements[0] : elements));
    }
    emit(line);
  }
}

}  // namespace abebench::driver
