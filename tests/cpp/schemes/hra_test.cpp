#include "abebench/core/error.h"
#include "driver/pre/bv_hra.h"
#include "support.h"

namespace abebench {
namespace {

bv_hra::Params hra_params(bv_hra::Params::Flooding flooding, Backend backend = best_backend(),
                          double sigma = 4) {
  const RingSpec spec(256, {*least_prime(256, 50), *least_prime(256, 49), *least_prime(256, 48)});
  return {std::make_shared<Ring>(spec, backend), {.r = 30, .sigma = sigma}, flooding};
}

// A capsule on its way from the first of three users to the last.
struct Relay {
  explicit Relay(Backend backend = best_backend()) : params(hra_params({88, 2}, backend)) {
    while (users.size() < 3) users.push_back(bv_capsules::keygen(params, rng));
    const auto made = encapsulate(params, users[0].recipient, rng);
    shared = made.key;
    capsules.push_back(made.capsule);
    for (size_t i = 0; i < 2; ++i) {
      keys.push_back(rekeygen(params, users[i], preprocess(params, users[i + 1], rng), rng));
      capsules.push_back(reencrypt(params, keys[i], capsules[i], rng));
    }
  }

  Rng rng = Rng::from_seed("relay");
  bv_hra::Params params;
  std::vector<bv_capsules::User> users;
  std::vector<bv_capsules::ReKey> keys;
  std::vector<bv_capsules::Capsule> capsules;
  Digest shared;
};

using HraTest = OnEachBackend;
ON_EACH_BACKEND(HraTest);

TEST_P(HraTest, CapsulesOpenAfterEveryHopWithTheSameBytesAsPortable) {
  const Relay relay(GetParam()), portable(Backend::portable);
  for (size_t i = 0; i < 3; ++i) {
    const Bytes stored = serialise(portable.params, portable.capsules[i]);
    EXPECT_EQ(serialise(relay.params, relay.capsules[i]), stored);
    const auto read = deserialise<bv_capsules::Capsule>(relay.params, stored);
    EXPECT_EQ(decapsulate(relay.params, relay.users[i], read), relay.shared);
  }
}

TEST(Capsules, AChangeToAnyFieldIsRefused) {
  Relay relay;
  using Capsule = bv_capsules::Capsule;
  const Poly two = relay.params.ring().constant(2);
  const std::vector<std::function<void(Capsule&)>> changes = {
      [&](Capsule& x) { x.c.c0 += two; },
      [&](Capsule& x) { x.c.c1 += two; },
      [&](Capsule& x) { x.c.hop = 3 - x.c.hop; },
      [&](Capsule& x) { x.receipt->origin.b += two; },
      [](Capsule& x) { x.receipt->origin.seed[0] ^= std::byte{1}; },
      [](Capsule& x) { x.receipt->original[31] ^= std::byte{1}; },
      [](Capsule& x) { x.receipt->nonce[0] ^= std::byte{1}; },
      [](Capsule& x) { x.receipt->tag[31] ^= std::byte{1}; }};
  for (size_t hop = 0; hop < 3; ++hop) {
    for (const auto& change : std::span(changes).first(hop == 0 ? 2 : changes.size())) {
      Capsule forged = relay.capsules[hop];
      change(forged);
      EXPECT_FALSE(decapsulate(relay.params, relay.users[hop], forged));
      if (hop != 1) continue;
      EXPECT_THROW(reencrypt(relay.params, relay.keys[1], forged, relay.rng), InvalidArgument);
    }
  }
}

TEST(Capsules, MismatchedKeysAndAHopTooManyAreRefused) {
  Relay relay;
  auto& [rng, params, users, keys, capsules, shared] = relay;
  EXPECT_THROW(decapsulate(params, users[1], capsules[0]), InvalidArgument);
  EXPECT_THROW(decapsulate(params, users[0], capsules[1]), InvalidArgument);
  EXPECT_THROW(reencrypt(params, keys[1], capsules[0], rng), InvalidArgument);
  const auto back = rekeygen(params, users[2], preprocess(params, users[0], rng), rng);
  EXPECT_THROW(reencrypt(params, back, capsules[2], rng), InvalidArgument);
}

// So a delegator who forges tags probes no key that opens fresh capsules, or others' last hops.
TEST(Capsules, ADelegationHoldsKeysOfItsOwn) {
  Relay relay;
  const auto& user = relay.users[1];
  const auto first = preprocess(relay.params, user, relay.rng);
  const auto second = preprocess(relay.params, user, relay.rng);
  EXPECT_FALSE(first.hops[1].key == second.hops[1].key);
  for (size_t i = 0; i < 2; ++i) {
    EXPECT_FALSE(first.hops[i].key == user.pair.pub);
    EXPECT_NE(first.hops[i].tag_key, second.hops[i].tag_key);
  }
}

TEST(Capsules, AFrameBindsTheFloodTheHopsAndSigma) {
  const Relay relay;
  const Bytes stored = serialise(relay.params, relay.users[0].secret);
  const auto read = [&](const bv_hra::Params& params) {
    return deserialise<bv_capsules::SecretKey>(params, stored);
  };
  EXPECT_TRUE(read(hra_params({88, 2})) == relay.users[0].secret);
  EXPECT_THROW(read(hra_params({87, 2})), FormatError);
  EXPECT_THROW(read(hra_params({88, 1})), FormatError);
  EXPECT_THROW(read(hra_params({88, 2}, best_backend(), 4.000000001)), FormatError);
}

TEST(Hra, RefusesParametersOutOfRange) {
  EXPECT_THROW(hra_params({88, 3}), InvalidArgument);
  EXPECT_THROW(hra_params({88, 0}), InvalidArgument);
  EXPECT_THROW(hra_params({88, 1}, best_backend(), 18), InvalidArgument);
}

// Re-encrypts with a flood that `spoil` has changed, and returns what the check says of it.
std::function<BigInt(const BigInt& sample, size_t i)> spoil;

struct SpoiltFlood : driver::BvHra {
  static Ciphertext reencrypt(const Params& params, const ReKey&, Ciphertext c, Rng& rng) {
    const Ring& ring = params.ring();
    const Coeffs drawn = ring.coefficients(params.flood(0).sample_plus({ring.n(), 0}, rng));
    std::vector<BigInt> values;
    for (size_t i = 0; i < ring.n(); ++i) {
      const BigInt centred = drawn[i] > ring.q() / 2 ? drawn[i] - ring.q() : drawn[i];
      values.push_back(spoil(centred, i) * params.p() % ring.q());
    }
    c.c0 += ring.element(Coeffs(values, ring.k()));
    return c;
  }
};

std::string flooding_check(decltype(spoil) change) {
  spoil = change;
  driver::Report report;
  Rng rng = Rng::from_seed("spoilt");
  driver::check_flooding<SpoiltFlood>(report, hra_params({88, 1}), rng);
  return report.passed() ? "passed" : report["checks"]["flooding"]["detail"].get<std::string>();
}

TEST(PlantedFault, AFloodThatIsWrongInAnyWay) {
  const auto expect_wrong = [](const char* what, decltype(spoil) change) {
    EXPECT_NE(flooding_check(change).find(what), std::string::npos) << what;
  };
  EXPECT_EQ(flooding_check([](const BigInt& x, size_t) { return x; }), "passed");
  expect_wrong("in width", [](const BigInt&, size_t) { return BigInt(0); });
  expect_wrong("in width", [](const BigInt& x, size_t) { return x * 9 / 10; });
  expect_wrong("in low bits", [](const BigInt& x, size_t) { return x / 2 * 2; });
  expect_wrong("in shape", [](const BigInt& x, size_t) {  // Uniform, and as wide as it should be.
    return (x * 1000 % (BigInt(1) << 89) - (BigInt(1) << 88)) * 1732 / 1000;
  });
  std::map<size_t, BigInt> first;
  expect_wrong("in freshness",
               [&](const BigInt& x, size_t i) { return first.try_emplace(i, x).first->second; });
}

}  // namespace
}  // namespace abebench
