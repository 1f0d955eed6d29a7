#include "driver/pre/pubsub.h"

#include <bit>

#include "driver/pre/bv_hra.h"
#include "driver/pre/bv_pre.h"
#include "driver/pre/ntru_pre.h"

namespace abebench::driver {
namespace {

constexpr std::array<std::byte, 12> kNonce{};

// For the cipher, and for the tag.
std::array<AesBlock, 2> keys_from(const Message& secret) {
  return std::bit_cast<std::array<AesBlock, 2>, std::array<std::byte, 32>>(
      sha256({std::as_bytes(std::span(secret.data(), secret.size()))}));
}

bool is_ntru(Job& job) {
  const bool ntru = job.choice("pre", {"bv-pre", "ntru-pre"}) == "ntru-pre";
  require(!ntru || !is_hra(job), "only bv-pre has notion=hra");
  return ntru;
}

}  // namespace

SealedPayload::SealedPayload(const Message& secret, std::span<const std::byte> payload)
    : body(payload.size()) {
  const auto [cipher_key, tag_key] = keys_from(secret);
  openssl_ctr(cipher_key)->apply({}, payload, body);
  tag = Gmac(tag_key).tag(kNonce, body);
}

std::optional<Bytes> SealedPayload::open(const Message& secret) const {
  const auto [cipher_key, tag_key] = keys_from(secret);
  if (!same_tag(tag, Gmac(tag_key).tag(kNonce, body))) return std::nullopt;
  Bytes payload(body.size());
  openssl_ctr(cipher_key)->apply({}, body, payload);
  return payload;
}

static Json measure_broker(Job& job) {
  if (is_ntru(job)) return measure_pubsub<NtruPre>(job);
  return is_hra(job) ? measure_pubsub<BvHra>(job) : measure_pubsub<BvPre>(job);
}

Scheme pubsub_tasks() {
  return {measure_broker, [](Job& job, const Emit& emit) {
            if (is_ntru(job)) return pre_vectors<NtruPre>(job, emit);
            bv_vectors(job, emit);
          }};
}

}  // namespace abebench::driver
