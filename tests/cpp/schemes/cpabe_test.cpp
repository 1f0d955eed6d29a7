// The CP-ABE schemes on pairings, and their checks against planted faults.
#include "abe_subjects.h"
#include "faults.h"
#include "pairing_support.h"

namespace abebench::driver {
namespace {

using namespace cpabe;

template <class S>
Json measure_policy(const std::string& policy, int seed = 1, const char* curve = "bn254") {
  Job job({{"seed", seed}, {"budget_s", 0}, {"params", {{"policy", policy}, {"curve", curve}}}});
  return measure_cpabe<S>(job);
}

template <class S>
class Cpabe : public testing::Test {
 protected:
  const Groups& groups = Groups::of(pairing::Curve::bn254);
  Rng rng = Rng::from_seed("cpabe");
  Job job{Json::parse(R"({"params": {"policy": "a or b or c or d or e"}})")};
  const typename S::Authority authority = abe::setup<S>(groups, CpabeChoices(job), rng);
  const typename S::PreparedPublic pub{groups, authority.pub};
  const Gt m = pow(pub.Y, groups.scalar(7));
};
using Schemes = testing::Types<Waters, Bsw>;
TYPED_TEST_SUITE(Cpabe, Schemes);

TYPED_TEST(Cpabe, EveryCheckPasses) {
  for (const char* policy :
       {"a", "a or b", "2 of (a, b and c, 2 of (c, d, e))", "level < 5#4 and \"é f\""}) {
    const Json record = measure_policy<TypeParam>(policy, 2, "bls12-381");
    EXPECT_EQ(record["status"], "ok") << policy << record["reason"];
  }
}

TYPED_TEST(Cpabe, ExactlyTheSatisfyingKeysDecrypt) {
  using S = TypeParam;
  const auto structure = S::access_structure("(a and b) or 2 of (b, c and e, d, e)");
  const auto c = S::encrypt(this->pub, structure, this->m, this->rng);
  for (size_t bits = 0; bits < 32; ++bits) {
    Attributes held;
    std::vector<bool> x;
    for (const std::string& name : structure.policy().names) {
      x.push_back(bits >> x.size() & 1);
      if (x.back()) held.insert(name);
    }
    const auto key = S::keygen(this->pub, this->authority.master, held, this->rng);
    const auto expected = structure.policy().accepts(x) ? std::optional(this->m) : std::nullopt;
    EXPECT_TRUE(S::decrypt({this->groups, key}, c) == expected) << bits;
  }
}

TYPED_TEST(Cpabe, StoredObjectsOfVersion1StillOpen) {
  using S = TypeParam;
  for (const pairing::Curve curve : pairing::kCurves) {
    const Groups& groups = Groups::of(curve);
    const std::string prefix = S::kName + ("-" + std::string(name_of(curve)));
    const auto read = [&]<class Object>(const char* name, const Object&) {
      return S::template deserialise<Object>(groups, fixture(prefix + name));
    };
    const typename S::PreparedPublic pub(groups, read("-public", this->authority.pub));
    const auto fresh =
        S::keygen(pub, read("-master", this->authority.master), {"a", "c"}, this->rng);
    const auto c =
        S::template deserialise<typename S::Ciphertext>(groups, fixture(prefix + "-ciphertext"));
    for (const auto& key : {fresh, read("-secret", fresh)})
      EXPECT_TRUE(S::decrypt({groups, key}, c) == pow(pub.Y, groups.scalar(7)));
  }
}

// The frame's checksum is made right again, so that the reader behind it is reached.
TYPED_TEST(Cpabe, ForgedObjectsAreRefusedOrReadBackAsTheyAre) {
  using S = TypeParam;
  const auto fuzz = [&]<class Object>(const std::string& kind, const Object& object) {
    const Bytes whole = serialise(this->groups, object);
    const auto payload = unwrap(S::kName + kind, "bn254", whole);
    for (int trial = 0; trial < 150; ++trial) {
      std::array<uint32_t, 2> draws;
      this->rng.fill(std::as_writable_bytes(std::span(draws)));
      Bytes changed(payload.begin(), payload.end());
      changed[draws[0] % changed.size()] ^= std::byte(1 << draws[1] % 8);
      if (trial % 5 == 0) changed.resize(draws[1] % (changed.size() + 9));
      const Bytes forged = wrap(S::kName + kind, "bn254", changed);
      try {
        ASSERT_EQ(serialise(this->groups, S::template deserialise<Object>(this->groups, forged)),
                  forged);
      } catch (const FormatError&) {
      }
    }
  };
  fuzz(" public key", this->authority.pub);
  fuzz(" master key", this->authority.master);
  fuzz(" secret key", S::keygen(this->pub, this->authority.master, {"a", "b"}, this->rng));
  fuzz(" ciphertext",
       S::encrypt(this->pub, S::access_structure("2 of (a, b, c)"), this->m, this->rng));
}

// Its AND gate gives each child the whole secret, which the software test alone would hide.
template <class S>
struct SharesLikeAnOr : S {
  static auto encrypt(const typename S::PreparedPublic& pub, const AccessStructure& structure,
                      const Gt& m, Rng& rng) {
    auto c = S::encrypt(pub, S::access_structure("a or b or c"), m, rng);
    c.structure = structure;
    return c;
  }
};

template <class S>
struct ReusesItsRandomness : S {
  static auto keygen(const typename S::PreparedPublic& pub, const auto& master,
                     const Attributes& held, Rng&) {
    Rng fixed = Rng::from_seed("every user");
    return S::keygen(pub, master, held, fixed);
  }
};

template <class S>
struct SkipsThePolicyTest : S {
  using S::decrypt;
  static std::optional<Gt> decrypt(const typename S::PreparedSecret& key,
                                   const typename S::Ciphertext& c) {
    return S::decrypt(key, c).value_or(key.groups.gt().identity());
  }
};

TYPED_TEST(Cpabe, PlantedFaultsAreCaught) {
  expect_caught_by("unsatisfied_policy",
                   measure_policy<SharesLikeAnOr<TypeParam>>("a and b and c"));
  expect_caught_by("pooled_keys", measure_policy<ReusesItsRandomness<TypeParam>>("a and b and c"));
  expect_caught_by("policy_test", measure_policy<SkipsThePolicyTest<TypeParam>>("a and b and c"));
}

TEST(Waters, AnAttributeOutsideTheUniverseIsRefused) {
  const Groups& groups = Groups::of(pairing::Curve::bn254);
  Rng rng = Rng::from_seed("universe");
  const auto authority = waters::setup(groups, {"a"}, rng);
  EXPECT_THROW(waters::keygen({groups, authority.pub}, authority.master, {"b"}, rng),
               InvalidArgument);
}

// The real groups, but for a pairing that is constant, or that adds 1 to its first argument.
struct FaultyGroups final : Groups {
  explicit FaultyGroups(bool constant) : constant(constant) {}

  pairing::Unreduced miller_loop(std::span<const Term> terms) const override {
    return real.miller_loop(std::vector<Term>(!constant, {terms[0].p + p(), terms[0].q}));
  }

  pairing::Curve curve() const override { return real.curve(); }
  Backend backend() const override { return real.backend(); }
  const pairing::Group<3>& g1() const override { return real.g1(); }
  const pairing::Group<6>& g2() const override { return real.g2(); }
  const pairing::Group<12>& gt() const override { return real.gt(); }
  const G1& p() const override { return real.p(); }
  const G2& q() const override { return real.q(); }
  G1 hash_to_g1(std::string_view a, std::string_view b) const override {
    return real.hash_to_g1(a, b);
  }
  Lines lines(const G2& q) const override { return real.lines(q); }
  Gt final_exponentiation(const pairing::Unreduced& f) const override {
    return real.final_exponentiation(f);
  }
  using Field = pairing::Storage<2>;
  void apply(pairing::FieldOperation, std::span<const Field>, std::span<const Field>,
             std::span<Field>) const override {}

  const Groups& real = Groups::of(pairing::Curve::bn254);
  bool constant;
};

template <bool kConstant>
struct HasAFaultyPairing : Pairing {
  static const Groups& groups(Job&) {
    static const FaultyGroups faulty(kConstant);
    return faulty;
  }
};

TEST(PlantedFault, APairingThatIsNone) {
  const Json params = {{"curve", "bn254"}};
  EXPECT_EQ(measured(measure_pairing<Pairing>, params)["status"], "ok");
  expect_caught_by("non_degenerate", measured(measure_pairing<HasAFaultyPairing<true>>, params));
  expect_caught_by("bilinear", measured(measure_pairing<HasAFaultyPairing<false>>, params));
}

}  // namespace
}  // namespace abebench::driver
