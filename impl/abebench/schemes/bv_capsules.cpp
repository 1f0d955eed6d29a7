// Every hash and every draw here is a stored format, which docs/reencryption.md spells out.
#include "abebench/schemes/bv_capsules.h"

#include "abebench/core/error.h"
#include "abebench/kem/difference.h"

namespace abebench::bv_capsules {
namespace {

const Digest kNoNonce{};

std::array<std::byte, 1> as_byte(size_t hop) { return {static_cast<std::byte>(hop)}; }

bool same(const Digest& a, const Digest& b) { return same_bytes(a.data(), b.data(), a.size()); }

// SHA-256 of the object's stored fields.
template <class Object>
Digest digest(const Params& params, const Object& object) {
  Writer out(params.ring());
  formats::Usual<Object>::write(params, out, object);
  return sha256({out.bytes()});
}

Digest name_of(const Params& params, const bv_hra::PublicKey& key) {
  require(params.ring().n() >= kMinDegree, "a capsule needs n of at least 256");
  const std::string description = params.description();
  return hash_parts("abebench bv-capsules name",
                    {digest(params, key), std::as_bytes(std::span(description))});
}

// The stream of the key pair that opens a user's capsules after `hop` re-encryptions.
Rng key_stream(const Params& params, const SecretKey& secret, size_t hop, const Digest& nonce) {
  return Rng(hash_parts("abebench bv-capsules key pair",
                        {secret.seed, as_byte(hop), hop == params.hops() ? nonce : kNoNonce}));
}

bv_hra::KeyPair key_pair(const Params& params, const SecretKey& secret, size_t hop,
                         const Digest& nonce) {
  Rng stream = key_stream(params, secret, hop, nonce);
  return bv_hra::keygen(params, stream);
}

Digest tag_master(const SecretKey& secret, size_t hop) {
  return hash_parts("abebench bv-capsules tag master", {secret.seed, as_byte(hop)});
}

Digest tag_key(const Digest& master, const Digest& nonce) {
  return hash_parts("abebench bv-capsules tag key", {master, nonce});
}

// Covers all of a re-encrypted capsule but the tag itself. `origin` is the first recipient's name.
Digest tag_of(const Params& params, const Digest& key, const Capsule& capsule,
              const Digest& origin) {
  const Receipt& receipt = *capsule.receipt;
  return hash_parts("abebench bv-capsules tag", {key, digest(params, capsule.c), capsule.to, origin,
                                                 receipt.original, receipt.nonce});
}

bool is_tagged(const Params& params, const Digest& master, const Capsule& capsule,
               const Digest& origin) {
  const Receipt& receipt = *capsule.receipt;
  return same(receipt.tag, tag_of(params, tag_key(master, receipt.nonce), capsule, origin));
}

void require_shape(const Params& params, const Capsule& capsule) {
  require(capsule.c.hop <= params.hops() && capsule.receipt.has_value() == (capsule.c.hop > 0),
          "a capsule has a receipt exactly if it has been re-encrypted");
}

bv_hra::Ciphertext encrypt_secret(const Params& params, const bv_hra::PublicKey& key,
                                  const Digest& name, const Digest& secret) {
  Message m(params.ring().n(), 0);
  for (size_t i = 0; i < kMinDegree; ++i) m[i] = std::to_integer<int>(secret[i / 8] >> i % 8) & 1;
  Rng coins(hash_parts("abebench bv-capsules coins", {secret, name}));
  return bv_hra::encrypt(params, key, m, coins);
}

Digest decrypt_secret(const Params& params, const bv_hra::SecretKey& key,
                      const bv_hra::Ciphertext& c) {
  const Message m = bv_hra::decrypt(params, key, c);
  Digest secret{};
  for (size_t i = 0; i < kMinDegree; ++i) secret[i / 8] |= std::byte((m[i] & 1) << i % 8);
  return secret;
}

Digest shared_key(const Digest& secret, const Digest& name) {
  return hash_parts("abebench bv-capsules shared key", {secret, name});
}

Digest random_digest(Rng& rng) {
  Digest value;
  rng.fill(value);
  return value;
}

}  // namespace

Recipient::Recipient(const Params& params, PublicKey key)
    : pub(std::move(key)), name(revealed(name_of(params, pub.key))) {}

User::User(const Params& params, const SecretKey& secret)
    : secret(secret), pair(key_pair(params, secret, 0, kNoNonce)), recipient(params, {pair.pub}) {}

User keygen(const Params& params, Rng& rng) { return {params, {random_digest(rng)}}; }

Delegation preprocess(const Params& params, const User& delegatee, Rng& rng) {
  Delegation made{delegatee.recipient.name, random_digest(rng), {}};
  for (size_t hop = 1; hop <= params.hops(); ++hop) {
    made.hops.push_back({key_pair(params, delegatee.secret, hop, made.nonce).pub,
                         tag_key(tag_master(delegatee.secret, hop), made.nonce)});
  }
  return made;
}

ReKey rekeygen(const Params& params, const User& delegator, const Delegation& delegation,
               Rng& rng) {
  require(delegation.hops.size() == params.hops(), "the delegation is for another number of hops");
  ReKey key{delegator.recipient.name, delegation.to, delegation.nonce, {}};
  for (size_t done = 0; done < params.hops(); ++done) {
    const Delegation::Hop& next = delegation.hops[done];
    const auto from = key_pair(params, delegator.secret, done, kNoNonce);
    key.hops.push_back({done == 0 ? Digest{} : tag_master(delegator.secret, done),
                        bv_hra::rekeygen(params, from, next.key, rng), next.tag_key});
  }
  return key;
}

Encapsulated encapsulate(const Params& params, const Recipient& to, Rng& rng) {
  const Digest secret = random_digest(rng);
  return {shared_key(secret, to.name),
          {encrypt_secret(params, to.pub.key, to.name, secret), to.name, std::nullopt}};
}

Capsule reencrypt(const Params& params, const ReKey& key, const Capsule& capsule, Rng& rng) {
  require_shape(params, capsule);
  require(capsule.c.hop < key.hops.size(),
          "this ciphertext has been re-encrypted as often as hops allows");
  require(capsule.to == key.from,
          "this re-encryption key is for the ciphertexts of another public key");
  const ReKey::Hop& hop = key.hops[capsule.c.hop];
  const Digest origin = capsule.receipt ? name_of(params, capsule.receipt->origin) : key.from;
  require(!capsule.receipt || is_tagged(params, hop.arriving, capsule, origin),
          "this ciphertext was changed after its last re-encryption");

  Capsule next{bv_hra::reencrypt(params, hop.key, capsule.c, rng), key.to, capsule.receipt};
  if (!next.receipt) next.receipt = {hop.key.from, digest(params, capsule.c), {}, {}};
  next.receipt->nonce = key.nonce;
  next.receipt->tag = tag_of(params, hop.tag_key, next, origin);
  return next;
}

std::optional<Digest> decapsulate(const Params& params, const User& user, const Capsule& capsule) {
  require_shape(params, capsule);
  require(capsule.to == user.recipient.name, "this ciphertext is for another user's key");
  const auto& c = capsule.c;
  if (!capsule.receipt) {
    const Digest secret = decrypt_secret(params, user.pair.secret, c);
    const auto again = encrypt_secret(params, user.pair.pub, capsule.to, secret);
    if (revealed(kem::difference(again, c) != 0)) return {};
    return shared_key(secret, capsule.to);
  }
  const Receipt& receipt = *capsule.receipt;
  const Digest origin = name_of(params, receipt.origin);
  if (!is_tagged(params, tag_master(user.secret, c.hop), capsule, origin)) return {};
  Rng stream = key_stream(params, user.secret, c.hop, receipt.nonce);
  const Digest secret = decrypt_secret(params, bv_hra::secret_key(params, stream), c);
  const auto again = encrypt_secret(params, receipt.origin, origin, secret);
  if (!same(digest(params, again), receipt.original)) return {};
  return shared_key(secret, origin);
}

void AfterAHop::write(const Params& params, Writer& out, const std::optional<Receipt>& receipt,
                      const bv_hra::Ciphertext& c) {
  require(receipt.has_value() == (c.hop > 0),
          "a capsule has a receipt exactly if it has been re-encrypted");
  if (receipt) formats::Usual<Receipt>::write(params, out, *receipt);
}

std::optional<Receipt> AfterAHop::read(const Params& params, Reader& in,
                                       const bv_hra::Ciphertext& c) {
  if (c.hop == 0) return std::nullopt;
  return formats::Usual<Receipt>::read(params, in);
}

}  // namespace abebench::bv_capsules
