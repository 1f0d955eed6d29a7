// A chain of users who each delegate to the next. S is a subject, such as the one in bv_pre.h.
#pragma once

#include <vector>

#include "abebench/sampling/uniform.h"
#include "abebench/schemes/pre_params.h"

namespace abebench::driver {

// Whether a re-encryption draws noise of its own.
template <class S>
concept Floods = requires { S::flooded; };

template <class S>
auto reencrypt_in(const typename S::Params& params, const typename S::ReKey& key,
                  const typename S::Ciphertext& c, Rng& rng) {
  if constexpr (Floods<S>)
    return S::reencrypt(params, key, c, rng);
  else
    return S::reencrypt(params, key, c);
}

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
    for (const auto& key : keys) trip.c.push_back(reencrypt_in<S>(params, key, trip.c.back(), rng));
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
