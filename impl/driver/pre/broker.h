// The publish/subscribe system of the re-encryption paper's Figure 1, without a network. S is a
// subject, such as the one in bv_pre.h.
#pragma once

#include <optional>

#include "abebench/core/aes.h"
#include "abebench/core/hash.h"
#include "abebench/core/parallel.h"
#include "driver/pre/chain.h"
#include "driver/protocol/job.h"

namespace abebench::driver {

// AES-128-CTR and then GMAC, under keys that come from a message of the scheme and are used once.
struct SealedPayload {
  SealedPayload(const Message& secret, std::span<const std::byte> payload);
  // Nothing unless the tag is right.
  std::optional<Bytes> open(const Message& secret) const;
  size_t size() const { return body.size() + tag.size(); }

  Bytes body;
  AesBlock tag;
};

template <class S>
class Broker {
 public:
  using Ciphertext = typename S::Ciphertext;

  struct Publication {
    Message secret;  // Only the checks read it.
    Ciphertext capsule;
    SealedPayload payload;
  };

  // All but the last of the hops lead from one broker to the next. The last fans out.
  Broker(const typename S::Params& params, size_t hops, size_t subscribers, const Job& job,
         Rng& rng)
      : params_(params), threads_(job.threads), relays_(params, hops - 1, rng) {
    subscribers_ = parallel_map(threads_, subscribers, [&](size_t i) {
      Rng stream = job.stream("subscriber " + std::to_string(i));
      auto pair = S::keygen(params, stream);
      auto key = S::rekeygen(params, relays_.users.back(), pair, stream);
      return Subscriber{std::move(pair.secret), std::move(key)};
    });
  }

  size_t subscribers() const { return subscribers_.size(); }
  const typename S::ReKey& key_for(size_t i) const { return subscribers_[i].key; }

  Publication publish(std::span<const std::byte> payload, Rng& rng) const {
    const Message secret = sample_below(params_.ring().n(), params_.p(), rng);
    return {secret, S::encrypt(params_, relays_.users[0].pub, secret, rng), {secret, payload}};
  }

  // Calls send(i, capsule) for each subscriber, from several threads. They all share the payload.
  void distribute(Ciphertext capsule, Rng& rng, auto send) const {
    for (const auto& key : relays_.keys) capsule = reencrypt_in<S>(params_, key, capsule, rng);
    if constexpr (Floods<S>) {  // Each subscriber gets noise of its own, so nothing is shared.
      Digest streams;
      rng.fill(streams);
      for_each_subscriber([&](size_t i) {
        Rng stream(streams, i);
        send(i, S::reencrypt(params_, key_for(i), capsule, stream));
      });
    } else {
      const auto digits = S::decompose(params_, capsule);
      for_each_subscriber([&](size_t i) { send(i, S::switch_key(key_for(i), digits)); });
    }
  }

  // Each thread takes one stretch, so that it frees what it allocated for the last message.
  void for_each_subscriber(auto visit) const {
    const size_t parts = std::min(threads_, subscribers());
    const auto work = [&](size_t worker) {
      const Part part(subscribers(), parts, worker);
      for (size_t i = 0; i < part.size; ++i) visit(part.first + i);
    };
    PoolLease lease(parts - 1, work);
    work(0);
    if (const auto error = lease.finish()) std::rethrow_exception(error);
  }

  // As subscriber i.
  Message decrypt(size_t i, const Ciphertext& capsule) const {
    return S::decrypt(params_, subscribers_[i].secret, capsule);
  }

 private:
  struct Subscriber {
    decltype(S::KeyPair::secret) secret;
    typename S::ReKey key;
  };

  const typename S::Params& params_;
  size_t threads_;
  Chain<S> relays_;
  std::vector<Subscriber> subscribers_;
};

}  // namespace abebench::driver
