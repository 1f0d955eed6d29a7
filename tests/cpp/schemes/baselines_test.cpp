// FAME, FABEO and RW13: the policies that they must handle, and attacks that pass a round trip.
#include "abe_subjects.h"
#include "faults.h"
#include "pairing_support.h"

namespace abebench::driver {
namespace {

using namespace cpabe;

const Groups& usual_groups() { return Groups::of(pairing::Curve::bn254); }

// An authority, with keys and ciphertexts for a policy on one side and a set on the other.
template <class S>
struct Stage {
  static constexpr bool kIsKeyPolicy = AbeSystem<S>::kIsKeyPolicy;
  using Key = typename S::SecretKey;
  using Sealed = typename S::Ciphertext;

  explicit Stage(const Groups& groups = usual_groups(), size_t uses = 2)
      : groups(groups), uses(uses) {}

  typename S::Authority setup() {
    if constexpr (requires { S::setup(groups, rng); })
      return S::setup(groups, rng);
    else
      return S::setup(groups, uses, rng);
  }

  auto for_policy(const std::string& text) {
    if constexpr (kIsKeyPolicy)
      return S::keygen(pub, authority.master, S::access_structure(text), rng);
    else
      return S::encrypt(pub, S::access_structure(text), m, rng);
  }
  auto for_set(const Attributes& names) {
    if constexpr (kIsKeyPolicy)
      return S::encrypt(pub, names, m, rng);
    else
      return S::keygen(pub, authority.master, names, rng);
  }

  // With an opening, the policy is not tested.
  bool opens(const Key& key, const Sealed& c, const auto&... opening) const {
    return S::decrypt({groups, key, Use::once}, c, opening...) == m;
  }
  bool opens(const Sealed& c, const Key& key, const auto&... opening) const {
    return opens(key, c, opening...);
  }

  const Groups& groups;
  size_t uses;
  Rng rng = Rng::from_seed("baselines");
  const typename S::Authority authority = setup();
  const typename S::PreparedPublic pub{groups, authority.pub};
  const Gt m = groups.pair(groups.p(), groups.q());
};

// Hashes what `spoil` makes of each input. It takes an empty one to the identity.
struct SpoiltHash : pairing::CountingGroups {
  explicit SpoiltHash(std::string (*spoil)(std::string))
      : CountingGroups(usual_groups()), spoil(spoil) {}

  std::vector<G1> hash_to_curve(std::string_view tag,
                                std::span<const std::string> messages) const override {
    std::vector<G1> points;
    for (const std::string& message : messages) {
      const std::array input = {spoil(message)};
      points.push_back(input[0].empty() ? g1().identity()
                                        : CountingGroups::hash_to_curve(tag, input)[0]);
    }
    return points;
  }

  std::string (*spoil)(std::string);
};

template <class S>
class Baseline : public testing::Test {};
using Baselines = testing::Types<Fame, FameKp, Fabeo, FabeoKp, Rw13>;
TYPED_TEST_SUITE(Baseline, Baselines);

TYPED_TEST(Baseline, ExactlyTheSatisfyingSetsDecrypt) {
  Stage<TypeParam> stage;
  for (const char* text : {"(a and b) or (c and b)", "2 of (a, b and c, 2 of (c, d, b))"}) {
    const auto locked = stage.for_policy(text);
    const policy::Policy& policy = locked.structure.policy();
    for (size_t bits = 0; bits >> policy.names.size() == 0; ++bits) {
      Attributes held;
      std::vector<bool> x;
      for (const std::string& name : policy.names) {
        x.push_back(bits >> x.size() & 1);
        if (x.back()) held.insert(name);
      }
      EXPECT_EQ(stage.opens(locked, stage.for_set(held)), policy.accepts(x)) << text << bits;
    }
  }
}

// From 21 operands on, a threshold's weights pass 64 bits if it skips some.
TYPED_TEST(Baseline, WideGatesDecrypt) {
  Stage<TypeParam> stage(usual_groups(), 1);
  for (const int width : {15, 21, 64, 100}) {
    std::string list = "a0";
    Attributes all = {"a0"}, odd;
    for (int i = 1; i < width; ++i) {
      list += ", a" + std::to_string(i);
      (i % 2 ? odd : all).insert("a" + std::to_string(i));
    }
    const auto gate = [&](size_t k) {
      return stage.for_policy(std::to_string(k) + " of (" + list + ")");
    };
    if (width < 100) {
      EXPECT_TRUE(stage.opens(gate(odd.size()), stage.for_set(odd))) << width;
    }
    all.merge(odd);
    EXPECT_TRUE(stage.opens(gate(width), stage.for_set(all))) << width;
  }
}

TYPED_TEST(Baseline, ComparisonsHoldAtFourBitsAndAtTheEdgesOfSixtyFour) {
  Stage<TypeParam> stage(usual_groups(), 1);
  const auto try_all = [&](const std::vector<uint64_t>& values, const std::string& width) {
    std::map<uint64_t, decltype(stage.for_set({}))> sets;
    for (const uint64_t x : values)
      sets.emplace(x,
                   stage.for_set(policy::parse_attribute_list("x = " + std::to_string(x) + width)));
    for (const uint64_t bound : values) {
      const auto gate = [&](const char* sign) {
        return stage.for_policy(sign + std::to_string(bound) + width);
      };
      const auto at_most = gate("x <= "), at_least = gate("x >= ");
      for (const auto& [x, set] : sets) {
        EXPECT_EQ(stage.opens(at_most, set), x <= bound) << x << " " << bound;
        EXPECT_EQ(stage.opens(at_least, set), x >= bound) << x << " " << bound;
      }
    }
  };
  try_all({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, "#4");
  try_all({0, uint64_t{1} << 63, UINT64_MAX}, "");
}

// Its gates give each child the whole secret, which the software test alone would hide.
template <class S>
struct SharesAsAnOr : S {
  static auto encrypt(const typename S::PreparedPublic& pub, const auto& label, const Gt& m,
                      Rng& rng) {
    return relabelled(label, [&](const auto& used) { return S::encrypt(pub, used, m, rng); });
  }
  static auto keygen(const typename S::PreparedPublic& pub, const auto& master, const auto& label,
                     Rng& rng) {
    return relabelled(label, [&](const auto& used) { return S::keygen(pub, master, used, rng); });
  }

  static auto relabelled(const Attributes& names, auto make) { return make(names); }
  static auto relabelled(const AccessStructure& structure, auto make) {
    auto made = make(S::access_structure("a or b or c"));
    made.structure = structure;
    return made;
  }
};

template <class S>
struct GivesEveryKeyOneRandomness : S {
  static auto keygen(const typename S::PreparedPublic& pub, const auto& master, const auto& label,
                     Rng&) {
    Rng fixed = Rng::from_seed("every user");
    return S::keygen(pub, master, label, fixed);
  }
};

TYPED_TEST(Baseline, PlantedFaultsAreCaught) {
  const Json params = {{"curve", "bn254"}, {"policy", "a and b and c"}};
  expect_caught_by("unsatisfied_policy", measured(measure_cpabe<SharesAsAnOr<TypeParam>>, params));
  expect_caught_by("pooled_keys",
                   measured(measure_cpabe<GivesEveryKeyOneRandomness<TypeParam>>, params));
}

// The files hold the authority, and a key and a ciphertext of e(P, Q) for this policy and {a, b}.
TYPED_TEST(Baseline, StoredObjectsOfVersion1Open) {
  using S = TypeParam;
  const Groups& groups = Groups::of(pairing::Curve::bls12_381);
  const auto read = [&]<class Object>(const char* name, std::type_identity<Object>) {
    return deserialise<Object>(groups, fixture(std::string(S::kName) + "-bls12-381-" + name));
  };
  const typename S::Authority authority{
      read("public", std::type_identity<decltype(authority.pub)>()),
      read("master", std::type_identity<decltype(authority.master)>())};
  const auto key = read("secret", std::type_identity<typename S::SecretKey>());
  const auto c = read("ciphertext", std::type_identity<typename S::Ciphertext>());
  const AccessStructure structure = S::access_structure("a and (a or c) and b");
  Rng rng = Rng::from_seed("stored");
  const AbeSystem<S> system{structure, authority, {groups, authority.pub}};
  for (const auto& each : {key, system.keygen({"a", "b"}, rng)})
    EXPECT_TRUE(S::decrypt({groups, each}, c) == groups.pair(groups.p(), groups.q()));
}

// The frame's checksum is made right again, so that the reader behind it is reached.
TYPED_TEST(Baseline, ForgedObjectsAreRefusedOrReadBackAsTheyAre) {
  Stage<TypeParam> stage;
  const auto fuzz = [&]<class Object>(const Object& object) {
    const Bytes whole = serialise(stage.groups, object);
    const std::string_view kind = kFieldsOf<Object>.kind;
    const auto payload = unwrap(kind, "bn254", whole);
    for (int trial = 0; trial < 60; ++trial) {
      std::array<uint32_t, 2> draws;
      stage.rng.fill(std::as_writable_bytes(std::span(draws)));
      Bytes changed(payload.begin(), payload.end());
      changed[draws[0] % changed.size()] ^= std::byte(1 << draws[1] % 8);
      if (trial % 5 == 0) changed.resize(draws[1] % (changed.size() + 9));
      const Bytes forged = wrap(kind, "bn254", changed);
      try {
        ASSERT_EQ(serialise(stage.groups, deserialise<Object>(stage.groups, forged)), forged);
      } catch (const FormatError&) {
      }
    }
  };
  fuzz(stage.authority.pub);
  fuzz(stage.for_set({"a", "b"}));
  fuzz(stage.for_policy("2 of (a, b, a)"));
}

void make_zero(G1& p) { p = p.group->identity(); }
void make_zero(rw13::SecretKey::Part& part) {
  part = {part.K.group->identity(), part.R.group->identity()};
}
void make_zero(fame_base::Copies& copies) {
  for (auto& triple : copies.triples) std::ranges::for_each(triple, [](G1& p) { make_zero(p); });
}

// If the two rows of `a` are hidden alike, their difference needs no part for `a`.
constexpr const char* kRepeating = "a and (a or b)";
template <class S>
bool opens_without_a(Stage<S>& stage, const auto& locked) {
  auto set = stage.for_set({"b"});
  make_zero(set.parts.emplace("a", set.parts.at("b")).first->second);
  return stage.opens(locked, set, Opening{{{0, 1}, {1, -1}, {2, 2}}});
}

TYPED_TEST(Baseline, ARepeatedAttributeIsHiddenAnewEachTime) {
  Stage<TypeParam> stage;
  EXPECT_FALSE(opens_without_a(stage, stage.for_policy(kRepeating)));
}

TEST(PlantedBaselineFault, RepeatsThatShareAHashOrAScalarOpen) {
  const SpoiltHash one_copy([](std::string x) { return x[0] == 1 ? x.erase(3, 4) : x; });
  Stage<Fame> fame(one_copy);
  Stage<FameKp> fame_kp(one_copy);
  EXPECT_TRUE(opens_without_a(fame, fame.for_policy(kRepeating)));
  EXPECT_TRUE(opens_without_a(fame_kp, fame_kp.for_policy(kRepeating)));

  Stage<FabeoKp> stage;
  auto key = stage.for_policy(kRepeating);
  const std::vector r(2, stage.groups.random(stage.rng));
  key.R = {r[0] * stage.pub.Q, r[0] * stage.pub.Q};
  key.rows = fabeo_kp::hidden_shares(stage.groups, fabeo_kp::kTag, key.structure,
                                     key.structure.share(stage.authority.master.alpha, stage.rng),
                                     stage.pub.P, r);
  EXPECT_TRUE(opens_without_a(stage, key));
}

TEST(Fame, MoreUsesThanSetupAllowsAreRefusedByName) {
  Stage<Fame> once(usual_groups(), 1);
  Stage<FameKp> twice;
  EXPECT_NE(
      pairing::error_from<InvalidArgument>([&] { once.for_policy("b or (c and b)"); }).find("'b'"),
      std::string::npos);
  EXPECT_THROW(twice.for_policy("2 of (a, a, a)"), InvalidArgument);
  EXPECT_THROW(Stage<Fame>(usual_groups(), 0), InvalidArgument);
}

TEST(Fame, AKeysFirstRowIsHiddenByTheSecondColumn) {
  const auto first_row_opens = [](const Groups& groups) {
    Stage<FameKp> stage(groups);
    return stage.opens(stage.for_policy("a and b"), stage.for_set({"a"}), Opening{{{0, 1}}});
  };
  EXPECT_FALSE(first_row_opens(usual_groups()));
  EXPECT_TRUE(
      first_row_opens(SpoiltHash([](std::string x) { return x[0] == 2 && x[6] == 2 ? "" : x; })));
}

// Its holder could subtract its part from K_0, and have the master key.
TEST(Baselines, NoAttributeHashesLikeTheFirstColumnOrLikeB) {
  const auto breaks_fame = [](const Groups& groups, const std::string& name) {
    Stage<Fame> stage(groups, 1);
    auto key = stage.for_set({name});
    for (size_t l = 0; l < 3; ++l) key.K_0[l] = key.K_0[l] - key.parts.at(name).triples[0][l];
    return stage.opens(key, stage.for_policy("z"), Opening{});
  };
  const auto breaks_fabeo = [](const Groups& groups, const std::string& name) {
    Stage<Fabeo> stage(groups);
    auto key = stage.for_set({name});
    key.K_0 = key.K_0 - key.parts.at(name);
    return stage.opens(key, stage.for_policy("z"), Opening{});
  };
  const std::string past_order =
      (pairing::to_bigint(usual_groups().scalar(-1).integer()) + 2).to_string();
  for (const std::string& name :
       {std::string("01"), std::string(), std::string(1, '\0'), past_order})
    EXPECT_FALSE(breaks_fame(usual_groups(), name) || breaks_fabeo(usual_groups(), name));
  EXPECT_TRUE(breaks_fame(SpoiltHash([](std::string x) { return x.substr(1); }), ""));
  EXPECT_TRUE(breaks_fabeo(SpoiltHash([](std::string x) { return x.replace(0, 1, "-"); }), ""));
}

template <class S>
bool room_1_opens_room_2(const Groups& groups) {
  Stage<S> stage(groups);
  auto set = stage.for_set({"room_1"});
  set.parts.emplace("room_2", set.parts.at("room_1"));
  return stage.opens(stage.for_policy("room_2"), set);
}

TYPED_TEST(Baseline, TheWholeNameIsHashed) {
  EXPECT_FALSE(room_1_opens_room_2<TypeParam>(usual_groups()));
  if (std::is_same_v<TypeParam, Rw13>) return;  // It hashes to no point.
  EXPECT_TRUE(room_1_opens_room_2<TypeParam>(
      SpoiltHash([](std::string x) { return x.substr(0, x.find('_')); })));
}

}  // namespace
}  // namespace abebench::driver
