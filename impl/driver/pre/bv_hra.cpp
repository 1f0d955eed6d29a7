#include "driver/pre/bv_hra.h"

namespace abebench::driver {
namespace {

// Users 0 to hops, a delegation from each to the next, and one capsule on its way through them.
struct CapsuleChain {
  CapsuleChain(const bv_hra::Params& params, Rng& rng) {
    while (users.size() <= params.hops()) users.push_back(bv_capsules::keygen(params, rng));
    const auto made = encapsulate(params, users[0].recipient, rng);
    shared = made.key;
    capsules.push_back(made.capsule);
    for (size_t i = 0; i < params.hops(); ++i) {
      keys.push_back(rekeygen(params, users[i], preprocess(params, users[i + 1], rng), rng));
      capsules.push_back(reencrypt(params, keys[i], capsules[i], rng));
    }
  }

  std::vector<bv_capsules::User> users;
  std::vector<bv_capsules::ReKey> keys;
  std::vector<bv_capsules::Capsule> capsules;
  Digest shared;
};

// Each forgery adds p to one coefficient, so it would still decrypt to the right secret.
void check_capsules(Report& report, const bv_hra::Params& params, const CapsuleChain& chain,
                    Rng& rng) {
  const auto forged = [&](bv_capsules::Capsule capsule) {
    capsule.c.c0 += params.ring().constant(params.p());
    return capsule;
  };
  bool open = true, refused = true;
  for (size_t i = 0; i < chain.users.size(); ++i) {
    open &= decapsulate(params, chain.users[i], chain.capsules[i]) == chain.shared;
    refused &= !decapsulate(params, chain.users[i], forged(chain.capsules[i]));
  }
  const auto through_broker = reencrypt(params, chain.keys[0], forged(chain.capsules[0]), rng);
  refused &= !decapsulate(params, chain.users[1], through_broker);
  report.check("capsules", open, "a capsule must open after every hop");
  report.check("forged_capsules", refused,
               "a changed capsule must be refused, also if the broker has re-encrypted it");
}

Json pair_to_json(const bv_hra::Ciphertext& c) { return {to_json(c.c0), to_json(c.c1)}; }

// As they are stored, so that the model reads the format too.
Json capsule_vectors(const bv_hra::Params& params, Rng& rng) {
  const CapsuleChain chain(params, rng);
  Json line = {{"shared", to_hex(chain.shared)}};
  for (const auto& user : chain.users) line["seeds"].push_back(to_hex(user.secret.seed));
  for (const auto& capsule : chain.capsules)
    line["stored"].push_back(to_hex(serialise(params, capsule)));
  return line;
}

}  // namespace

void BvHra::measure_capsules(Report& report, const Params& params, double budget_s, Rng& rng) {
  if (params.ring().n() < bv_capsules::kMinDegree) return;
  const CapsuleChain chain(params, rng);
  const auto &from = chain.users[0], &to = chain.users[1];
  check_capsules(report, params, chain, rng);
  check_stored<BvHra>(report, params, "capsule", chain.capsules[0]);
  check_stored<BvHra>(report, params, "forwarded_capsule", chain.capsules[1]);

  const double share = budget_s / 4;
  report.time(
      "encapsulate", share, [&](size_t) { return encapsulate(params, from.recipient, rng); },
      [&](size_t, const auto& made) {
        return decapsulate(params, from, made.capsule) == made.key;
      });
  report.time(
      "forward", share,
      [&](size_t) { return bv_capsules::reencrypt(params, chain.keys[0], chain.capsules[0], rng); },
      [&](size_t, const auto& capsule) {
        return decapsulate(params, to, capsule) == chain.shared;
      });
  for (const auto& [op, hop] :
       {std::pair("decapsulate_fresh", size_t{0}), std::pair("decapsulate", params.hops())}) {
    report.time(
        op, share,
        [&, i = hop](size_t) { return decapsulate(params, chain.users[i], chain.capsules[i]); },
        [&](size_t, const auto& key) { return key == chain.shared; });
  }
}

void hra_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const auto params = read_params<BvHra>(job);
  const Chain<BvHra> chain(params, params.hops(), rng);
  {
    VectorLine keys{{{"params", job.params()}}};
    for (const auto& [secret, pub] : chain.users) {
      keys.append("s", secret.s);
      keys.append("a", pub.a);
      keys.append("b", pub.b);
    }
    for (const auto& key : chain.keys) {
      keys.append("beta", key.beta);
      keys.append("gamma", key.gamma);
    }
    if (params.ring().n() >= bv_capsules::kMinDegree)
      keys.json["capsules"] = capsule_vectors(params, rng);
    emit(keys.json);
  }
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const Message m = sample_below(params.ring().n(), params.p(), rng);
    auto c = bv_hra::encrypt(params, chain.users[0].pub, m, rng);
    Json line = {{"m", to_json(m)}};
    line["c"].push_back(pair_to_json(c));
    for (const auto& key : chain.keys) {
      // Two equal streams show what the re-encryption holds half way.
      Digest coins;
      rng.fill(coins);
      Rng for_half(coins), for_whole(coins);
      line["flooded"].push_back(pair_to_json(bv_hra::flooded(params, key.from, c, for_half)));
      c = bv_hra::reencrypt(params, key, c, for_whole);
      line["c"].push_back(pair_to_json(c));
    }
    emit(line);
  }
}

}  // namespace abebench::driver
