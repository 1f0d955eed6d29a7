#include "driver/trapdoor/gpv.h"
#include "driver/trapdoor/ibe.h"
#include "driver/trapdoor/lattice_cpabe.h"
#include "support.h"

namespace abebench {
namespace {

using lattice_cpabe::Demand;

class TrapdoorSchemeTest : public OnEachBackend {
 protected:
  TrapdoorParams make(size_t n, int k, int64_t base) {
    return {std::make_shared<Ring>(RingSpec::with_bits(n, k), GetParam()), {.base = base}};
  }
  Message bits(size_t n) { return sample_below(n, 2, rng); }
  Rng rng = Rng::from_seed("trapdoor schemes");
};
ON_EACH_BACKEND(TrapdoorSchemeTest);

gpv::View view(std::string_view text) { return std::as_bytes(std::span(text)); }

TEST_P(TrapdoorSchemeTest, GpvSignsAnyBytesAndNothingElseVerifies) {
  const auto params = make(512, 24, 8);
  const auto [secret, pub] = gpv::keygen(params, rng);
  for (const std::string& text : {std::string(), std::string(1, '\0'), std::string(100'000, 'x')}) {
    const auto signature = gpv::sign(params, secret, view(text), rng);
    EXPECT_TRUE(gpv::verify(params, pub, view(text), signature));
    EXPECT_FALSE(gpv::verify(params, pub, view(text + '\0'), signature));
    const auto refused = [&](auto change) {
      auto forged = signature;
      change(forged);
      return !gpv::verify(params, pub, view(text), forged);
    };
    EXPECT_TRUE(refused([](auto& s) { s.salt[31] ^= std::byte{1}; }));
    EXPECT_TRUE(refused([](auto& s) { ++s.x.back()[511]; }));
    EXPECT_TRUE(refused([](auto& s) { s.x.pop_back(); }));
    EXPECT_TRUE(refused([](auto& s) { s.x[3] = SmallPoly(16, 0); }));
    EXPECT_TRUE(refused([](auto& s) { s.x[0][0] = INT64_MIN; }));
    EXPECT_TRUE(refused([](auto& s) { s.x[0][0] = INT64_MAX; }));
  }
}

// At the paper's largest base the norm bound is above q, and only the coefficients' bound is sure
// to.
TEST_P(TrapdoorSchemeTest, GpvRefusesLongSolutionsThatDoSolveTheEquation) {
  for (const auto& params : {make(16, 24, 4), make(1024, 27, 512), make(64, 62, 1 << 20)}) {
    const auto [secret, pub] = gpv::keygen(params, rng);
    const auto signature = gpv::sign(params, secret, view("m"), rng);
    const auto forgeries = driver::long_solutions(params, secret, view("m"), signature, rng);
    ASSERT_EQ(forgeries.size(), 3u);
    for (const auto& forged : forgeries) {
      EXPECT_TRUE(image(pub.A, forged.x) == gpv::target(params, forged.salt, view("m")));
      EXPECT_FALSE(gpv::verify(params, pub, view("m"), forged));
    }
  }
}

TEST_P(TrapdoorSchemeTest, TheIbeAuthorityRemembersItsKeysThroughStorage) {
  static_assert(!std::is_copy_constructible_v<ibe::Authority>);
  const auto params = make(64, 36, 256);
  auto authority = ibe::setup(params, rng);
  const std::vector<std::string> ids = {
      "", "alice", "Alice", {"alice\0", 6}, "Savaş", std::string(70'000, 'x')};
  std::vector<ibe::SecretKey> keys;
  for (const auto& id : ids) keys.push_back(ibe::keygen(params, authority, id, rng));

  auto restored = ibe::deserialise<ibe::Authority>(params, serialise(params, authority));
  for (size_t i = 0; i < ids.size(); ++i) {
    EXPECT_TRUE(ibe::keygen(params, restored, ids[i], rng) == keys[i]);
    const Message mu = bits(64);
    const auto c = ibe::encrypt(params, restored.public_key(), ids[i], mu, rng);
    for (size_t j = 0; j < ids.size(); ++j) EXPECT_EQ(decrypt(keys[j], c) == mu, i == j);
  }
  Perturbation spare = ibe::keygen_offline(params, restored, rng);
  EXPECT_TRUE(ibe::keygen_online(params, restored, "alice", std::move(spare), rng) == keys[1]);
  ibe::keygen_online(params, restored, "bob", std::move(spare), rng);
  EXPECT_THROW(ibe::keygen_online(params, restored, "carol", std::move(spare), rng),
               InvalidArgument);
  EXPECT_EQ(restored.issued.size(), ids.size() + 1);
}

TEST_P(TrapdoorSchemeTest, DecodingCutsExactlyAtAQuarterOfQ) {
  for (const int k : {20, 45, 62, 140}) {
    const Ring ring(RingSpec::with_bits(16, k), GetParam());
    const BigInt q = ring.q(), quarter = q / 4;
    Integers t = {0, quarter, quarter + 1, q / 2, q / 2 + 1, q - quarter - 1, q - quarter, q - 1};
    t.resize(16);
    const Message mu = dual_regev::decode(from_integers(ring, t));
    EXPECT_EQ(std::vector(mu.begin(), mu.begin() + 8),
              (std::vector<int64_t>{0, 0, 1, 1, 1, 1, 0, 0}));
  }
}

// Decryption would not miss e1, or the noise on a row that the key does not use.
TEST_P(TrapdoorSchemeTest, EncryptionAddsEveryNoiseTermOfThePaper) {
  const lattice_cpabe::Params params(make(16, 36, 512), 1);
  const Ring& ring = params.ring();
  const auto pub = lattice_cpabe::setup(params, rng).pub;
  const Message mu = bits(16);
  Rng used = Rng::from_seed("e"), again = Rng::from_seed("e");
  const auto c = lattice_cpabe::encrypt(params, pub, {Demand::wildcard}, mu, used);
  const Poly s = sample_uniform(ring, again);
  const auto next = [&] { return ring.element(Gaussian(4.57825).sample(16, again)); };
  for (size_t i = 0; i < params.m(); ++i) EXPECT_TRUE(c.C_A[i] == pub.A[i] * s + next());
  EXPECT_TRUE(c.c1 == pub.beta * s + next() + ring.element(mu) * ring.constant(ring.q() / 2 + 1));
  for (const int side : {0, 1}) {
    for (size_t i = 0; i < params.m(); ++i)
      EXPECT_TRUE(c.C[0][side][i] == pub.B[0][side][i] * s + next());
  }
}

TEST_P(TrapdoorSchemeTest, EveryPolicyOfThreeAttributesOpensForExactlyItsUsers) {
  const lattice_cpabe::Params params(make(64, 36, 256), 3);
  const auto [master, pub] = lattice_cpabe::setup(params, rng);
  std::vector<lattice_cpabe::SecretKey> keys;
  for (int y = 0; y < 8; ++y) {
    keys.push_back(
        lattice_cpabe::keygen(params, master, pub, {bool(y & 1), bool(y & 2), bool(y & 4)}, rng));
  }
  for (int needed = 0; needed < 8; ++needed) {
    for (int banned = 0; banned < 8; ++banned) {
      if (needed & banned) continue;
      lattice_cpabe::Policy W;
      for (int i = 0; i < 3; ++i) W.push_back(Demand((needed >> i & 1) - (banned >> i & 1)));
      const Message mu = bits(64);
      const auto c = lattice_cpabe::encrypt(params, pub, W, mu, rng);
      for (int y = 0; y < 8; ++y) {
        const bool entitled = (y & needed) == needed && (y & banned) == 0;
        EXPECT_TRUE(decrypt(keys[y], c) == (entitled ? std::optional(mu) : std::nullopt));
        EXPECT_EQ(dual_regev::decode(phase(keys[y], c)) == mu, entitled);
      }
    }
  }
}

TEST_P(TrapdoorSchemeTest, TheCpAbeTakes128AttributesAndRefusesMismatchedInput) {
  const lattice_cpabe::Params params(make(32, 40, 1024), 128), fewer(params, 127);
  const auto [master, pub] = lattice_cpabe::setup(params, rng);
  const driver::Request r(params, 40, rng);
  const auto key = lattice_cpabe::keygen(params, master, pub, r.Y, rng);
  const auto c = lattice_cpabe::encrypt(params, pub, r.W, r.mu, rng);
  EXPECT_TRUE(decrypt(key, c) == r.mu);

  EXPECT_THROW(lattice_cpabe::Params(params, 0), InvalidArgument);
  EXPECT_THROW(lattice_cpabe::keygen(params, master, pub, {true}, rng), InvalidArgument);
  EXPECT_THROW(
      lattice_cpabe::keygen(params, lattice_cpabe::setup(params, rng).master, pub, r.Y, rng),
      InvalidArgument);
  EXPECT_THROW(lattice_cpabe::encrypt(fewer, pub, lattice_cpabe::Policy(127), r.mu, rng),
               InvalidArgument);
  EXPECT_THROW(lattice_cpabe::encrypt(params, pub, r.W, Message(32, 2), rng), InvalidArgument);
  EXPECT_THROW(lattice_cpabe::deserialise<lattice_cpabe::SecretKey>(fewer, serialise(params, key)),
               FormatError);
}

// Past the checksum: each reader must refuse, or read, any contents without harm.
TEST_P(TrapdoorSchemeTest, ReadersSurviveDamagedContents) {
  const lattice_cpabe::Params params(make(16, 36, 512), 2);
  const TrapdoorParams& plain = params;
  const auto attack = [&](const auto& p, std::string_view kind, const Bytes& bytes, auto read) {
    const auto payload = unwrap(kind, p.description(), bytes);
    for (const size_t size : {size_t{0}, payload.size() - 1, payload.size() + 1}) {
      Bytes resized(payload.begin(), payload.end());
      resized.resize(size);
      EXPECT_THROW(read(p, wrap(kind, p.description(), resized)), FormatError) << kind;
    }
    size_t refused = 0;
    for (const int64_t at : sample_below(60, payload.size() - 7, rng)) {
      Bytes damaged(payload.begin(), payload.end());
      std::fill_n(damaged.begin() + at, 8, std::byte{0x7f});
      try {
        read(p, wrap(kind, p.description(), damaged));
      } catch (const FormatError&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 0u) << kind;
  };
  auto authority = ibe::setup(params, rng);
  ibe::keygen(params, authority, "alice", rng);
  attack(plain, "ibe authority", serialise(plain, authority), ibe::deserialise<ibe::Authority>);
  attack(plain, "gpv signature", serialise(plain, gpv::sign(params, {authority.trapdoor}, {}, rng)),
         gpv::deserialise<gpv::Signature>);
  const auto [master, pub] = lattice_cpabe::setup(params, rng);
  const driver::Request r(params, 1, rng);
  attack(params, "lattice-cpabe secret key",
         serialise(params, lattice_cpabe::keygen(params, master, pub, r.Y, rng)),
         lattice_cpabe::deserialise<lattice_cpabe::SecretKey>);
  attack(params, "lattice-cpabe ciphertext",
         serialise(params, lattice_cpabe::encrypt(params, pub, r.W, r.mu, rng)),
         lattice_cpabe::deserialise<lattice_cpabe::Ciphertext>);
}

// The files of version 1 hold a signature on "stored", and ciphertexts of mu[i] = (i mod 3 == 0):
// one for "alice", and one under the policy (+, *, -) with a key for {0, 1}.
TEST_P(TrapdoorSchemeTest, ObjectsOfVersionOneOpen) {
  const lattice_cpabe::Params params(make(16, 36, 512), 3);
  Message mu(16);
  for (size_t i = 0; i < 16; ++i) mu[i] = i % 3 == 0;

  const auto verifier = gpv::deserialise<gpv::PublicKey>(params, fixture("gpv-public"));
  const auto signer = gpv::deserialise<gpv::SecretKey>(params, fixture("gpv-secret"));
  const auto signature = gpv::deserialise<gpv::Signature>(params, fixture("gpv-signature"));
  EXPECT_TRUE(gpv::verify(params, verifier, view("stored"), signature));
  EXPECT_TRUE(gpv::verify(params, verifier, {}, gpv::sign(params, signer, {}, rng)));

  auto authority = ibe::deserialise<ibe::Authority>(params, fixture("ibe-authority"));
  const auto sender = ibe::deserialise<ibe::PublicKey>(params, fixture("ibe-public"));
  const auto alice = ibe::deserialise<ibe::SecretKey>(params, fixture("ibe-secret"));
  EXPECT_TRUE(ibe::keygen(params, authority, "alice", rng) == alice);
  EXPECT_TRUE(
      decrypt(alice, ibe::deserialise<ibe::Ciphertext>(params, fixture("ibe-ciphertext"))) == mu);
  EXPECT_TRUE(decrypt(alice, ibe::encrypt(params, sender, "alice", mu, rng)) == mu);

  const auto master =
      lattice_cpabe::deserialise<lattice_cpabe::MasterKey>(params, fixture("lattice-cpabe-master"));
  const auto pub =
      lattice_cpabe::deserialise<lattice_cpabe::PublicKey>(params, fixture("lattice-cpabe-public"));
  const auto key =
      lattice_cpabe::deserialise<lattice_cpabe::SecretKey>(params, fixture("lattice-cpabe-secret"));
  const auto c = lattice_cpabe::deserialise<lattice_cpabe::Ciphertext>(
      params, fixture("lattice-cpabe-ciphertext"));
  EXPECT_EQ(c.W, (lattice_cpabe::Policy{Demand::positive, Demand::wildcard, Demand::negative}));
  EXPECT_TRUE(decrypt(key, c) == mu);
  EXPECT_TRUE(decrypt(lattice_cpabe::keygen(params, master, pub, {true, false, false}, rng), c) ==
              mu);
}

}  // namespace
}  // namespace abebench
