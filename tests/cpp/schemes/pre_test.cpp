#include "abebench/core/error.h"
#include "driver/pre/bv_pre.h"
#include "driver/pre/ntru_pre.h"
#include "support.h"

namespace abebench {
namespace {

using driver::BvPre, driver::Chain, driver::NtruPre;

struct Case {
  size_t n;
  int k, r;
  uint64_t p;
  size_t hops;
};

template <class S>
typename S::Params make_params(const Case& c, Backend backend = best_backend()) {
  return {std::make_shared<Ring>(RingSpec::with_bits(c.n, c.k), backend), {.p = c.p, .r = c.r}};
}

// Returns the last ciphertext, serialised.
template <class S>
Bytes expect_round_trips(const Case& c, Backend backend) {
  Rng rng = Rng::from_seed("schemes");
  const auto params = make_params<S>(c, backend);
  const Chain<S> chain(params, c.hops, rng);
  const auto trip = chain.send(rng);
  for (size_t hop = 0; hop <= c.hops; ++hop) {
    EXPECT_TRUE(chain.open(hop, trip.c[hop]) == trip.m) << "k=" << c.k << " hop " << hop;
  }
  EXPECT_FALSE(chain.open(0, trip.c[1]) == trip.m);
  return serialise(params, trip.c.back());
}

using PreTest = OnEachBackend;
ON_EACH_BACKEND(PreTest);

TEST_P(PreTest, BvDecryptsAfterEveryHopWithTheSameBytesAsPortable) {
  for (const Case& c : std::vector<Case>{{512, 17, 1, 2, 1},
                                         {1024, 23, 1, 2, 100},
                                         {1024, 29, 16, 2, 1},
                                         {1024, 33, 1, 65536, 1},
                                         {16, 30, 3, 257, 5},
                                         {64, 62, 7, uint64_t{1} << 32, 3},
                                         {32, 140, 70, 1'000'003, 2}}) {
    EXPECT_EQ(expect_round_trips<BvPre>(c, GetParam()),
              expect_round_trips<BvPre>(c, Backend::portable));
  }
}

TEST_P(PreTest, NtruDecryptsAfterEveryHopWithTheSameBytesAsPortable) {
  for (const Case& c : std::vector<Case>{{1024, 35, 1, 2, 1},
                                         {2048, 57, 16, 16, 1},
                                         {4096, 93, 16, 2, 2},
                                         {64, 126, 5, 65537, 1}}) {
    EXPECT_EQ(expect_round_trips<NtruPre>(c, GetParam()),
              expect_round_trips<NtruPre>(c, Backend::portable));
  }
}

// Leaving out e0 would hardly change the noise. So draw the same stream, and redo the sums.
TEST(Pre, EncryptionAddsEveryNoiseTermOfThePaper) {
  const auto params = make_params<NtruPre>({64, 40, 4, 5, 1});
  const Ring& ring = params.ring();
  Rng rng = Rng::from_seed("keys"), used = Rng::from_seed("e"), again = Rng::from_seed("e");
  const auto next = [&] { return ring.element(Gaussian(4).sample(64, again)); };
  const Message m = sample_below(64, 5, rng);
  const Poly p = ring.constant(5);

  const auto bv = bv_pre::keygen(params, rng);
  const auto c = bv_pre::encrypt(params, bv.pub, m, used);
  const Poly v = next(), e0 = next(), e1 = next();
  EXPECT_TRUE(c.c0 == bv.pub.b * v + p * e0 + ring.element(m));
  EXPECT_TRUE(c.c1 == bv.pub.a * v + p * e1);

  const auto from = ntru_pre::keygen(params, rng), to = ntru_pre::keygen(params, rng);
  const Poly s = next(), e = next();
  EXPECT_TRUE(ntru_pre::encrypt(params, to.pub, m, used).c ==
              to.pub.h * s + p * e + ring.element(m));
  const auto key = ntru_pre::rekeygen(params, from.secret, to.pub, used);
  for (int i = 0; i < 10; ++i) {
    const Poly s_i = next(), e_i = next(), power = ring.constant(BigInt(1) << 4 * i);
    EXPECT_TRUE(key.gamma.at(i) == to.pub.h * s_i + p * e_i + from.secret.f * power);
  }
}

TEST(BvPre, TheDelegationSecretRevealsTheKeyAndServesOnce) {
  static_assert(!std::is_copy_constructible_v<bv_pre::DelegationSecret>);
  Rng rng = Rng::from_seed("theta");
  const auto params = make_params<BvPre>({512, 17, 1, 2, 1});
  const auto alice = bv_pre::keygen(params, rng), bob = bv_pre::keygen(params, rng);
  auto secret = bv_pre::preprocess(params, bob.secret, rng);
  const Poly theta = secret.theta[0];
  const auto key = bv_pre::rekeygen(params, alice.secret, std::move(secret));
  EXPECT_TRUE(theta - key.gamma[0] == alice.secret.s);
  EXPECT_THROW(bv_pre::rekeygen(params, alice.secret, std::move(secret)), InvalidArgument);
}

TEST(NtruPre, DrawsAgainUntilFIsInvertible) {
  Rng rng = Rng::from_seed("units");
  const auto params = make_params<NtruPre>({128, 9, 1, 2, 1});  // Modulo 257, 39% are not.
  for (int i = 0; i < 30; ++i) EXPECT_TRUE(inverse(ntru_pre::keygen(params, rng).secret.f));
}

TEST(Pre, RefusesBadParametersAndMessages) {
  for (const Case& c :
       std::vector<Case>{{16, 20, 0, 2, 1}, {16, 20, 1, 1, 1}, {16, 20, 1, 1 << 20, 1}}) {
    EXPECT_THROW(make_params<BvPre>(c), InvalidArgument);
  }
  Rng rng = Rng::from_seed("messages");
  const auto params = make_params<BvPre>({16, 20, 1, 3, 1});
  const auto user = bv_pre::keygen(params, rng);
  EXPECT_THROW(bv_pre::encrypt(params, user.pub, sample_below(32, 3, rng), rng), InvalidArgument);
  for (const int64_t value : {-1, 3}) {
    Message m = sample_below(16, 3, rng);
    m[15] = value;
    EXPECT_THROW(bv_pre::encrypt(params, user.pub, m, rng), InvalidArgument);
  }
}

TEST(Pre, RefusesTheBytesOfAnotherObjectOrOtherParameters) {
  Rng rng = Rng::from_seed("bytes");
  const auto params = make_params<BvPre>({16, 20, 1, 2, 1}),
             other = make_params<BvPre>({16, 20, 1, 3, 1});
  const Bytes bytes = serialise(params, bv_pre::keygen(params, rng).pub);
  EXPECT_THROW(bv_pre::deserialise<bv_pre::Ciphertext>(params, bytes), FormatError);
  EXPECT_THROW(bv_pre::deserialise<bv_pre::PublicKey>(other, bytes), FormatError);
}

// The files of version 1 hold Alice's and Bob's keys, and a ciphertext for Alice of m[i] = i mod 7.
template <class S, class Object>
Object stored(const typename S::Params& params, const std::string& name) {
  return S::template deserialise<Object>(params, fixture(name));
}

template <class S, class SecretKey, class PublicKey>
void expect_version_one_opens(const typename S::Params& params, const std::string& prefix) {
  Rng rng = Rng::from_seed("stored");
  Message m(16);
  for (size_t i = 0; i < 16; ++i) m[i] = i % 7;
  const auto c = stored<S, typename S::Ciphertext>(params, prefix + "ciphertext");
  const auto key = stored<S, typename S::ReKey>(params, prefix + "rekey");
  const auto bob = stored<S, SecretKey>(params, prefix + "bob-secret");
  const auto fresh =
      S::encrypt(params, stored<S, PublicKey>(params, prefix + "bob-public"), m, rng);
  EXPECT_TRUE(S::decrypt(params, stored<S, SecretKey>(params, prefix + "alice-secret"), c) == m);
  EXPECT_TRUE(S::decrypt(params, bob, S::reencrypt(params, key, c)) == m);
  EXPECT_TRUE(S::decrypt(params, bob, fresh) == m);
}

TEST_P(PreTest, ObjectsOfVersionOneOpen) {
  const auto params = make_params<NtruPre>({16, 45, 8, 7, 1}, GetParam());
  expect_version_one_opens<BvPre, bv_pre::SecretKey, bv_pre::PublicKey>(params, "bv-");
  expect_version_one_opens<NtruPre, ntru_pre::SecretKey, ntru_pre::PublicKey>(params, "ntru-");
  const auto key =
      bv_pre::rekeygen(params, stored<BvPre, bv_pre::SecretKey>(params, "bv-alice-secret"),
                       stored<BvPre, bv_pre::DelegationSecret>(params, "bv-delegation"));
  EXPECT_TRUE((key == stored<BvPre, bv_pre::ReKey>(params, "bv-rekey")));
}

}  // namespace
}  // namespace abebench
