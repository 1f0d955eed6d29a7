#include "driver/kpabe/kpabe.h"
#include "faults.h"

#include <unistd.h>

#include "abebench/rows/cpu/machine.h"
#include "driver/checks/hard_rows.h"
#include "support.h"

namespace abebench::kpabe {
namespace {

class KpabeTest : public OnEachBackend {
 protected:
  Params make(size_t n, int k, int64_t base, Params::Choices choices) {
    return {{std::make_shared<Ring>(RingSpec::with_bits(n, k), GetParam()), {.base = base}},
            choices};
  }

  // For each x in counting order, whether the algebra opens it. The software test must agree.
  std::string openings(const Params& params, const Circuit& f) {
    const auto [master, pub] = setup(params, rng);
    const auto machine = cpu_machine(params.shape(), GetParam());
    const Context context{params, pub, *machine};
    MemoryRows gate_keys, C;
    const Row B_f = eval_pk(context, f, &gate_keys);
    const SecretKey key = keygen(params, master, pub, B_f, rng);
    std::string table;
    for (size_t bits = 0; bits >> f.inputs() == 0; ++bits) {
      Attributes x;
      for (size_t i = 0; i < f.inputs(); ++i) x.push_back(bits >> i & 1);
      const Message mu = sample_below(params.ring().n(), 2, rng);
      const Ciphertext c = encrypt(context, x, mu, C, rng);
      const Evaluated out = eval_changing(context, f, x, C);
      EXPECT_TRUE(out.B_f == B_f && out.C_f == eval_fixed(context, f, x, C, gate_keys));
      const bool opens = dual_regev::decode(phase(key, c, out.C_f)) == mu;
      EXPECT_EQ(decrypt(key, f, c, out.C_f).has_value(), opens);
      table += opens ? '1' : '0';
    }
    return table;
  }

  Rng rng = Rng::from_seed("kpabe");
};
ON_EACH_BACKEND(KpabeTest);

Circuit compiled(std::string_view text) { return Circuit::compile(policy::parse(text)); }

TEST_P(KpabeTest, ThePapersExamplesOpenForExactlyTheirUsers) {
  const Circuit source_files = compiled("(developer and project) or (employee and power_user)");
  EXPECT_EQ(openings(make(32, 48, 16, {4}), source_files), "0001000100011111");
  // As printed, Example 4.2's circuit would open for the one subscriber who has neither topic.
  EXPECT_EQ(openings(make(32, 36, 2, {2}), compiled("topic1 or topic2")), "0111");
}

TEST_P(KpabeTest, EveryDecompositionAndNoiseOpensTheNandTree) {
  for (const Digits digits : {Digits::balanced, Digits::plain}) {
    for (const Noise noise : {Noise::independent, Noise::paper}) {
      EXPECT_EQ(openings(make(32, 50, 8, {3, digits, noise}), Circuit::nand_tree(3)), "00001110");
    }
  }
}

// A third of the values below this q have a NAF of k + 1 digits, unless they are centred.
TEST_P(KpabeTest, TheNafFitsTheGadgetJustBelowAPowerOfTwo) {
  const auto ring = std::make_shared<Ring>(RingSpec(32, {*greatest_prime(32, 36)}), GetParam());
  EXPECT_EQ(openings({{ring, {}}, {2}}, compiled("a xor not b")), "1001");
}

TEST_P(KpabeTest, APolicyMayUseAnyPartOfTheAttributes) {
  const std::vector<std::string> universe = {"a", "b", "c"};
  const Params params = make(32, 48, 256, {3});
  EXPECT_EQ(openings(params, Circuit::compile(policy::parse("not b"), universe)), "11001100");
  EXPECT_EQ(openings(params, Circuit::compile(policy::parse("c and not (a or a)"), universe)),
            "00001010");
  EXPECT_THROW(openings(params, compiled("a or b")), InvalidArgument);
}

TEST_P(KpabeTest, NothingDependsOnTheNumberOfThreads) {
  const Params params = make(64, 60, 256, {5});
  const Circuit f = compiled("(a and b and c) or (a and d) or (e xor b)");
  const auto [master, pub] = setup(params, rng);
  const Message mu = sample_below(64, 2, rng);
  const auto outcome = [&](size_t threads) {
    Rng same = Rng::from_seed("threads");
    const auto machine = cpu_machine(params.shape(), GetParam(), threads);
    const Context context{params, pub, *machine, threads};
    MemoryRows gate_keys, C;
    const Ciphertext c = encrypt(context, {true, true, true, false, true}, mu, C, same);
    const auto [B_f, C_f] = eval_changing(context, f, c.x, C, &gate_keys);
    EXPECT_TRUE(eval_fixed(context, f, c.x, C, gate_keys) == C_f);
    const SecretKey key = keygen(context, master, B_f, same);
    EXPECT_TRUE(decrypt(key, f, c, C_f) == mu);
    return std::tuple(c, B_f, C_f, key);
  };
  const auto alone = outcome(1);
  for (const size_t threads : {2, 7, 64}) EXPECT_TRUE(outcome(threads) == alone) << threads;
}

// By Brent's bound, so many cores would then be busy for at least half the time.
TEST(KpabeWork, TheLongestChainIsShorterThanOneCoresShare) {
  Rng rng = Rng::from_seed("work");
  const Params params({std::make_shared<Ring>(RingSpec::with_bits(16, 69)), {}}, {16});
  const PublicKey pub = setup(params, rng).pub;
  for (const size_t threads : {16, 64}) {
    const auto machine = cpu_machine(params.shape(), best_backend(), threads);
    const Context context{params, pub, *machine, threads};
    const auto expect_shared = [&](const char* step) {
      const WorkCount count = machine->take_count();
      EXPECT_GT(count.total, threads * count.span) << step << " on " << threads;
    };
    MemoryRows gate_keys, C;
    const Attributes x = encrypt(context, Attributes(16), Message(16, 0), C, rng).x;
    expect_shared("encrypt");
    eval_changing(context, Circuit::nand_tree(16), x, C, &gate_keys);
    expect_shared("eval_changing");
    eval_fixed(context, Circuit::nand_tree(16), x, C, gate_keys);
    expect_shared("eval_fixed");
  }
}

TEST_P(KpabeTest, ARowFileRefusesDamageAndOtherParameters) {
  const Params params = make(16, 40, 256, {2});
  const std::string path = testing::TempDir() + "rows " + std::to_string(getpid());
  const SharedRow first = random_row(params.shape(), rng), third = random_row(params.shape(), rng);
  auto rows = FileRows::create(params, path);
  rows.put(2, third);
  rows.put(0, first);
  EXPECT_EQ(std::filesystem::file_size(path), FileRows::bytes(params, 3));
  auto again = FileRows::open(params, path);
  EXPECT_THROW(again.get(1), FormatError);
  EXPECT_THROW(again.get(3), FormatError);
  EXPECT_TRUE(*again.get(0) == *first && *again.get(2) == *third);
  EXPECT_THROW(FileRows::open(make(16, 40, 256, {.attributes = 2, .noise = Noise::paper}), path),
               FormatError);

  std::filesystem::resize_file(path, FileRows::bytes(params, 3) - 1);
  EXPECT_THROW(again.get(2), FormatError);
  std::filesystem::remove(path);
  EXPECT_THROW(FileRows::open(params, path), std::system_error);
  EXPECT_THROW(FileRows::create(params, "/dev/full").put(0, first), std::system_error);
}

// The files of version 1 hold a key and gate keys for the policy below, and a ciphertext of
// mu[i] = (i mod 3 == 0) under {a, b}.
TEST_P(KpabeTest, ObjectsOfVersionOneOpen) {
  const Params params = make(16, 70, 1 << 14, {3});
  const Circuit f = compiled("a and b and not c");
  const auto pub = deserialise<PublicKey>(params, fixture("kpabe-public"));
  const auto c = deserialise<Ciphertext>(params, fixture("kpabe-ciphertext"));
  auto C = FileRows::open(params, FIXTURES "/objects-v1/kpabe-rows");
  auto gate_keys = FileRows::open(params, FIXTURES "/objects-v1/kpabe-gate-keys");
  Message mu(16);
  for (size_t i = 0; i < 16; ++i) mu[i] = i % 3 == 0;

  const auto machine = cpu_machine(params.shape(), GetParam());
  const Context context{params, pub, *machine};
  const auto key = deserialise<SecretKey>(params, fixture("kpabe-secret"));
  EXPECT_TRUE(decrypt(key, f, c, eval_fixed(context, f, c.x, C, gate_keys)) == mu);
  const auto [B_f, C_f] = eval_changing(context, f, c.x, C);
  EXPECT_TRUE(decrypt(key, f, c, C_f) == mu);
  const auto master = deserialise<MasterKey>(params, fixture("kpabe-master"));
  EXPECT_TRUE(decrypt(keygen(params, master, pub, B_f, rng), f, c, C_f) == mu);
}

template <class S>
driver::Json measured_kpabe(int k = 60) {
  const driver::Json params = {{"n", 256}, {"k", k}, {"base", 1024}, {"policy", "a and b and c"}};
  return driver::measured(driver::measure_kpabe<S>, driver::kpabe_params(params), 1);
}

struct DecryptsForAnyone : driver::Kpabe {
  static std::optional<Message> decrypt(const SecretKey& key, const Circuit&, const Ciphertext& c,
                                        const Row& C_f) {
    return dual_regev::decode(phase(key, c, C_f));
  }
};

struct EvaluatesTheWrongX : driver::Kpabe {
  static Row eval_fixed(const Context& context, const Circuit& f, const Attributes& x, Rows& C,
                        Rows& gate_keys) {
    Attributes flipped = x;
    flipped.flip();
    return kpabe::eval_fixed(context, f, flipped, C, gate_keys);
  }
};

// Only the software test reads x.
struct GrantsEveryAttribute : driver::Kpabe {
  static Ciphertext encrypt(const Context& context, const Attributes& x, const Message& mu, Rows& C,
                            const Coins& coins, Rng& rng) {
    Ciphertext c = kpabe::encrypt(context, Attributes(3, true), mu, C, coins, rng);
    c.x = x;
    return c;
  }
  static Row eval_fixed(const Context& context, const Circuit& f, const Attributes&, Rows& C,
                        Rows& gate_keys) {
    return kpabe::eval_fixed(context, f, Attributes(3, true), C, gate_keys);
  }
};

TEST(PlantedKpabeFault, EachCheckGoesRed) {
  using driver::expect_caught_by;
  EXPECT_EQ(measured_kpabe<driver::Kpabe>()["ops"].size(), 6u);
  expect_caught_by("round_trip", measured_kpabe<driver::Kpabe>(40));
  expect_caught_by("policy_test", measured_kpabe<DecryptsForAnyone>());
  expect_caught_by("fixed_policy", measured_kpabe<EvaluatesTheWrongX>());
  const driver::Json record = measured_kpabe<GrantsEveryAttribute>();
  EXPECT_EQ(record["checks"]["policy_test"]["passed"], true);
  expect_caught_by("unsatisfied_policy", record);
  expect_caught_by("every_x", record);
}

}  // namespace
}  // namespace abebench::kpabe
