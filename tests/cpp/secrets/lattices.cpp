// The lattice schemes on one back end, with all their randomness and their messages secret.
#include "abebench/kem/lattices.h"
#include "abebench/schemes/bv_capsules.h"
#include "abebench/schemes/bv_pre.h"
#include "abebench/schemes/gpv.h"
#include "abebench/schemes/ibe.h"
#include "abebench/schemes/lattice_cpabe.h"
#include "abebench/schemes/ntru_pre.h"
#include "poison.h"

namespace abebench {
namespace {

constexpr size_t kDegree = 64;

Message message() { return secret(Message(kDegree, 1)); }

void expect_message(Message found) {
  expect_secret(found);
  unpoison(found.data(), found.bytes().size());
  expect(found == Message(kDegree, 1), "a key must decrypt");
}

void check_reencryption(const std::shared_ptr<Ring>& ring, Rng& rng) {
  const bv_pre::Params params(ring, {.r = 4});
  const auto from = bv_pre::keygen(params, rng), to = bv_pre::keygen(params, rng);
  const auto key = rekeygen(params, from.secret, preprocess(params, to.secret, rng));
  const auto c = encrypt(params, from.pub, message(), rng);
  expect_message(decrypt(params, to.secret, reencrypt(params, key, c)));
}

// A capsule is public, but the one that decapsulation makes again is not.
void check_capsules(Backend backend, Rng& rng) {
  const RingSpec spec(256, {*least_prime(256, 45), *least_prime(256, 44)});
  const bv_hra::Params params(std::make_shared<Ring>(spec, backend), {.r = 22}, {42, 2});
  const auto user = bv_capsules::keygen(params, rng);
  const auto key = rekeygen(params, user, preprocess(params, user, rng), rng);
  auto [shared, capsule] = encapsulate(params, user.recipient, rng);
  for (size_t hop = 0; hop <= params.hops(); ++hop) {
    if (hop > 0) capsule = reencrypt(params, key, capsule, rng);
    const Digest opened = decapsulate(params, user, capsule).value();
    expect_secret(opened);
    expect(same_bytes(opened.data(), shared.data(), shared.size()), "a capsule must open");
    auto forged = capsule;
    forged.c.c0 += params.ring().constant(1);
    expect(!decapsulate(params, user, forged), "a forged capsule must be refused");
  }
}

void check_ntru(const std::shared_ptr<Ring>& ring, Rng& rng) {
  const ntru_pre::Params params(ring, {.r = 4}, 40);
  const auto from = ntru_pre::keygen(params, rng), to = ntru_pre::keygen(params, rng);
  const auto key = rekeygen(params, from.secret, to.pub, rng);
  const auto c = encrypt(params, from.pub, message(), rng);
  expect_message(decrypt(params, to.secret, reencrypt(params, key, c)));
}

void publish(const Poly& element) {
  unpoison(const_cast<std::byte*>(element.slots().data()), element.slots().size());
}

void publish(const std::ranges::range auto& all) {
  for (const auto& each : all) publish(each);
}

// A forged capsule decrypts to a secret too, and only its refusal may show.
template <class Kem>
void check_kem(const Kem& abe, const typename Kem::PreparedSecret& key,
               const typename Kem::Label& label, Rng& rng) {
  expect_secret(abe.decapsulate(key, abe.encapsulate(label, message(), rng).capsule).value());
  try {
    abe.decapsulate(key, abe.encrypt(label, message(), rng));
    expect(false, "a forged capsule must be refused");
  } catch (const kem::Rejected&) {
  }
}

void check_trapdoors(const std::shared_ptr<Ring>& ring, int64_t base, Rng& rng) {
  const TrapdoorParams params(ring, {.base = base});
  expect_secret(gpv::sign(params, gpv::keygen(params, rng).secret, {}, rng).x[0]);

  ibe::Authority authority = ibe::setup(params, rng);
  const auto key = ibe::keygen(params, authority, "id", rng);
  expect_message(decrypt(key, ibe::encrypt(params, authority.public_key(), "id", message(), rng)));

  const lattice_cpabe::Params abe(params, 1);
  const auto [master, pub] = lattice_cpabe::setup(abe, rng);
  const auto c = encrypt(abe, pub, {lattice_cpabe::Demand::positive}, message(), rng);
  const auto held = keygen(abe, master, pub, {true}, rng);
  expect_message(decrypt(held, c).value());

  // A public key is hashed as it is stored, which is not constant-time.
  const auto published = [](auto key) {
    for_each_field(key, [](const char*, const auto& field) { publish(field); });
    return key;
  };
  const kem::Kem<kem::Ibe> by_name(params, published(authority.public_key()), kem::Notion::cca);
  check_kem(by_name, by_name.prepare(key, {"id"}), {"id"}, rng);
  check_kem(kem::Kem<kem::LatticeCpabe>(abe, published(pub), kem::Notion::cca), held, c.W, rng);
}

}  // namespace

// Each width of modulus has kernels of its own.
void check_lattices(Backend backend) {
  Rng rng = secret_stream();
  check_capsules(backend, rng);
  for (const int k : {30, 50, 62, 100}) {
    const auto ring = std::make_shared<Ring>(RingSpec::with_bits(kDegree, k), backend);
    check_reencryption(ring, rng);
    if (k > 30) check_ntru(ring, rng);
    check_trapdoors(ring, k == 30 ? 2 : 64, rng);
  }
}

}  // namespace abebench
