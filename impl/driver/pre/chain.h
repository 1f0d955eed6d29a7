// The two proxy re-encryption schemes behind one interface, so that one set of checks and one
// benchmark serve both. A test derives from these to plant a fault.
#pragma once

#include <vector>

#include "abebench/sampling/uniform.h"
#include "abebench/schemes/bv_pre.h"
#include "abebench/schemes/ntru_pre.h"
#include "driver/job.h"

namespace abebench::driver {

struct BvPre {
  using Params = bv_pre::Params;
  using KeyPair = bv_pre::KeyPair;
  using ReKey = bv_pre::ReKey;
  using Ciphertext = bv_pre::Ciphertext;

  static constexpr auto keygen = bv_pre::keygen;
  static constexpr auto encrypt = bv_pre::encrypt;
  static constexpr auto reencrypt = bv_pre::reencrypt;
  static constexpr auto decrypt = bv_pre::decrypt;

  static Params params(Job&, std::shared_ptr<const Ring> ring, PreParams::Literal literal) {
    return {std::move(ring), literal};
  }
  // Each delegation needs a Preprocess of its own, so that is part of its cost.
  static ReKey rekeygen(const Params& params, const KeyPair& from, const KeyPair& to, Rng& rng) {
    return bv_pre::rekeygen(params, from.secret, bv_pre::preprocess(params, to.secret, rng));
  }
  template <class Object>
  static Object deserialise(const Params& params, const Bytes& bytes) {
    return bv_pre::deserialise<Object>(params, bytes);
  }

  static void add_vectors(Json& line, const KeyPair& user) {
    line["s"].push_back(to_json(user.secret.s));
    line["a"].push_back(to_json(user.pub.a));
    line["b"].push_back(to_json(user.pub.b));
  }
  static void add_vectors(Json& line, const ReKey& key) {
    line["beta"].push_back(to_json(key.beta));
    line["gamma"].push_back(to_json(key.gamma));
  }
  static void add_vectors(Json& line, const Ciphertext& c) {
    line["c"].push_back(Json::array({to_json(c.c0), to_json(c.c1)}));
  }
};

struct NtruPre {
  using Params = ntru_pre::Params;
  using KeyPair = ntru_pre::KeyPair;
  using ReKey = ntru_pre::ReKey;
  using Ciphertext = ntru_pre::Ciphertext;

  static constexpr auto keygen = ntru_pre::keygen;
  static constexpr auto encrypt = ntru_pre::encrypt;
  static constexpr auto reencrypt = ntru_pre::reencrypt;
  static constexpr auto decrypt = ntru_pre::decrypt;

  static Params params(Job& job, std::shared_ptr<const Ring> ring, PreParams::Literal literal) {
    Params params(std::move(ring), literal, job.real("sigma_k"));
    job.resolve("sigma_k", params.sigma_k());
    return params;
  }
  static ReKey rekeygen(const Params& params, const KeyPair& from, const KeyPair& to, Rng& rng) {
    return ntru_pre::rekeygen(params, from.secret, to.pub, rng);
  }
  template <class Object>
  static Object deserialise(const Params& params, const Bytes& bytes) {
    return ntru_pre::deserialise<Object>(params, bytes);
  }

  static void add_vectors(Json& line, const KeyPair& user) {
    line["f"].push_back(to_json(user.secret.f));
    line["h"].push_back(to_json(user.pub.h));
  }
  static void add_vectors(Json& line, const ReKey& key) {
    line["gamma"].push_back(to_json(key.gamma));
  }
  static void add_vectors(Json& line, const Ciphertext& c) { line["c"].push_back(to_json(c.c)); }
};

// Users 0 to hops with fresh keys, and a delegation from each to the next.
template <class S>
struct Chain {
  Chain(const typename S::Params& params, size_t hops, Rng& rng) : params(params) {
    while (users.size() <= hops) users.push_back(S::keygen(params, rng));
    for (size_t i = 0; i < hops; ++i)
      keys.push_back(S::rekeygen(params, users[i], users[i + 1], rng));
  }

  // A message, and its ciphertext for each user.
  struct Trip {
    Message m;
    std::vector<typename S::Ciphertext> c;
  };

  Trip send(Rng& rng) const {
    Trip trip{sample_below(params.ring().n(), params.p(), rng), {}};
    trip.c.push_back(S::encrypt(params, users[0].pub, trip.m, rng));
    for (const auto& key : keys) trip.c.push_back(S::reencrypt(params, key, trip.c.back()));
    return trip;
  }

  Message open(size_t user, const typename S::Ciphertext& c) const {
    return S::decrypt(params, users[user].secret, c);
  }

  const typename S::Params& params;
  std::vector<typename S::KeyPair> users;
  std::vector<typename S::ReKey> keys;
};

}  // namespace abebench::driver
