// Each check of the trapdoor schemes is shown to fail, by planting the fault that it is there for.
#include "driver/trapdoor/gpv.h"
#include "driver/trapdoor/ibe.h"
#include "driver/trapdoor/lattice_cpabe.h"
#include "faults.h"

namespace abebench::driver {
namespace {

Json measured_small(Json (*measure)(Job&), int k = 40) {
  const Json params = {{"n", 256}, {"k", k}, {"base", 4}, {"attributes", 3}, {"wildcards", 0}};
  return measured(measure, params, 2);
}

TEST(PlantedTrapdoorFault, NoneAndEveryOperationIsTimed) {
  EXPECT_EQ(measured_small(measure_gpv<Gpv>)["ops"].size(), 5u);
  EXPECT_EQ(measured_small(measure_ibe<Ibe>)["ops"].size(), 6u);
  EXPECT_EQ(measured_small(measure_lattice_cpabe<LatticeCpabe>)["ops"].size(), 4u);
}

TEST(PlantedTrapdoorFault, AModulusThatIsTooSmall) {
  expect_caught_by("round_trip", measured_small(measure_ibe<Ibe>, 22));
  expect_caught_by("round_trip", measured_small(measure_lattice_cpabe<LatticeCpabe>, 22));
}

// Tests the equation, and each coefficient's bound or else the norm of the residues.
template <bool kReduces>
struct HalfANormCheck : Gpv {
  static bool verify(const Params& params, const gpv::PublicKey& key, gpv::View message,
                     gpv::Signature signature) {
    const Ring& ring = params.ring();
    for (SmallPoly& x : signature.x) {
      if (kReduces) x = ring.centred(ring.element(x));
      if (std::isinf(ring.squared_norm(x, params.preimage_bound()))) return false;
    }
    return kReduces ? gpv::verify(params, key, message, signature)
                    : image(key.A, signature.x) == gpv::target(params, signature.salt, message);
  }
};

struct ChecksOnlyTheNorm : Gpv {
  static bool verify(const Params& params, const gpv::PublicKey&, gpv::View,
                     const gpv::Signature& s) {
    return std::isfinite(params.ring().squared_norm(s.x[0], params.preimage_bound()));
  }
};

struct RepeatsItsSalt : Gpv {
  static gpv::Signature sign(const Params& params, const gpv::SecretKey& key, gpv::View message,
                             Rng& rng) {
    Rng fixed = Rng::from_seed("salt");
    return gpv::sign_online(params, key, message, gpv::sign_offline(params, key, rng), fixed);
  }
};

struct DoesNotPerturb : Gpv {
  static gpv::Signature sign(const Params& params, const gpv::SecretKey& key, gpv::View message,
                             Rng& rng) {
    const Ring& ring = params.ring();
    gpv::Signature s;
    rng.fill(s.salt);
    s.x = params.gadget().sample(gpv::target(params, s.salt, message), rng);
    const Row z = ring.elements(s.x);
    s.x.insert(s.x.begin(), {ring.centred(image(z, key.trapdoor.rho())),
                             ring.centred(image(z, key.trapdoor.upsilon()))});
    return s;
  }
};

TEST(PlantedTrapdoorFault, InSignatures) {
  expect_caught_by("long_solution", measured_small(measure_gpv<HalfANormCheck<false>>));
  expect_caught_by("long_solution", measured_small(measure_gpv<HalfANormCheck<true>>));
  expect_caught_by("changed_message", measured_small(measure_gpv<ChecksOnlyTheNorm>));
  expect_caught_by("wrong_key", measured_small(measure_gpv<ChecksOnlyTheNorm>));
  expect_caught_by("salted", measured_small(measure_gpv<RepeatsItsSalt>));
  const Json unperturbed = measured_small(measure_gpv<DoesNotPerturb>);
  EXPECT_EQ(unperturbed["checks"]["round_trip"]["passed"], true);
  expect_caught_by("preimage_width", unperturbed);
}

struct Forgets : Ibe {
  static auto keygen(const Params& params, ibe::Authority& authority, std::string_view id,
                     Rng& rng) {
    authority.issued.clear();
    return ibe::keygen(params, authority, id, rng);
  }
};

struct CutsIdentitiesShort : Ibe {
  static auto keygen(const Params& params, ibe::Authority& authority, std::string_view id,
                     Rng& rng) {
    return ibe::keygen(params, authority, id.substr(0, 4), rng);
  }
  static auto encrypt(const Params& params, const ibe::PublicKey& key, std::string_view id,
                      const Message& mu, Rng& rng) {
    return ibe::encrypt(params, key, id.substr(0, 4), mu, rng);
  }
};

TEST(PlantedTrapdoorFault, InTheIbe) {
  expect_caught_by("same_key", measured_small(measure_ibe<Forgets>));
  expect_caught_by("other_identity", measured_small(measure_ibe<CutsIdentitiesShort>));
}

// Only the software test stands between this one's users and every message.
struct HasEqualSides : LatticeCpabe {
  static auto setup(const Params& params, Rng& rng) {
    auto system = lattice_cpabe::setup(params, rng);
    for (auto& B : system.pub.B) B[0] = B[1];
    return system;
  }
};

// Each attribute's block is solved for on its own, so nothing ties a key's blocks together.
struct HasLooseBlocks : LatticeCpabe {
  static inline std::vector<std::array<Trapdoor, 2>> trapdoors;
  static auto setup(const Params& params, Rng& rng) {
    auto system = lattice_cpabe::setup(params, rng);
    trapdoors.clear();
    for (auto& B : system.pub.B) {
      trapdoors.push_back({Trapdoor::generate(params, rng), Trapdoor::generate(params, rng)});
      B = {trapdoors.back()[0].A(), trapdoors.back()[1].A()};
    }
    return system;
  }
  static auto keygen(const Params& params, const lattice_cpabe::MasterKey& master,
                     const lattice_cpabe::PublicKey& pub, const lattice_cpabe::Attributes& Y,
                     Rng& rng) {
    const auto solve = [&](const Trapdoor& trapdoor, const Poly& u) {
      return params.ring().elements(
          trapdoor.preimage(params, u, trapdoor.perturb(params, rng), rng));
    };
    lattice_cpabe::SecretKey key{Y, solve(master.trapdoor, pub.beta), {}};
    for (size_t i = 0; i < Y.size(); ++i)
      key.omega.push_back(solve(trapdoors[i][Y[i]], params.ring().constant(0)));
    return key;
  }
};

struct SkipsThePolicyTest : LatticeCpabe {
  static std::optional<Message> decrypt(const lattice_cpabe::SecretKey& key,
                                        const lattice_cpabe::Ciphertext& c) {
    return dual_regev::decode(phase(key, c));
  }
};

TEST(PlantedTrapdoorFault, InTheCpAbe) {
  const Json equal = measured_small(measure_lattice_cpabe<HasEqualSides>);
  EXPECT_EQ(equal["checks"]["policy_test"]["passed"], true);
  expect_caught_by("unsatisfied_policy", equal);
  const Json loose = measured_small(measure_lattice_cpabe<HasLooseBlocks>);
  EXPECT_EQ(loose["checks"]["unsatisfied_policy"]["passed"], true);
  expect_caught_by("pooled_keys", loose);
  expect_caught_by("policy_test", measured_small(measure_lattice_cpabe<SkipsThePolicyTest>));
}

}  // namespace
}  // namespace abebench::driver
