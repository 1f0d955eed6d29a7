// Each kind of check is shown to fail, by planting the fault that it is there for.
#include "driver/pre/bv_pre.h"
#include "driver/pre/ntt.h"
#include "driver/protocol/protocol.h"
#include "faults.h"

namespace abebench::driver {
namespace {

Json request(const char* scheme = "bv-pre") {
  return {{"schema", 1},
          {"task", "measure"},
          {"scheme", scheme},
          {"seed", 1},
          {"budget_s", 0},
          {"trials", 4},
          {"params", {{"n", 128}, {"k", 24}, {"p", 2}, {"r", 1}, {"hops", 2}}}};
}

std::vector<Json> answers(const std::string& line) {
  std::vector<Json> lines;
  answer(line, [&](const Json& reply) { lines.push_back(reply); });
  return lines;
}

template <class S>
Json measured_pre() {
  return measured(measure_pre<S>, request()["params"], 4);
}

struct DropsADigit : BvPre {
  static Ciphertext reencrypt(const Params& params, ReKey key, const Ciphertext& c) {
    key.gamma[0] = key.beta[0] = params.ring().constant(0);
    return bv_pre::reencrypt(params, key, c);
  }
};

struct DoesNotMask : BvPre {
  static Ciphertext encrypt(const Params& params, const bv_pre::PublicKey&, const Message& m,
                            Rng& rng) {
    return {params.scaled_noise_plus(m, rng), params.ring().constant(0)};
  }
};

// With -s for the next user, each re-encryption key works in both directions.
struct Bidirectional : BvPre {
  static KeyPair keygen(const Params& params, Rng&) {
    static bool flip = false;
    Rng fixed = Rng::from_seed("one key");
    KeyPair user = bv_pre::keygen(params, fixed);
    const Poly sign = params.ring().constant((flip = !flip) ? -1 : 1);
    return {{user.secret.s * sign}, {user.pub.a * sign, user.pub.b}};
  }
  static Ciphertext reencrypt(const Params& params, const ReKey&, const Ciphertext& c) {
    return {c.c0, c.c1 * params.ring().constant(-1)};
  }
};

struct IgnoresDamage : BvPre {
  template <class Object>
  static Object deserialise(const Params& params, Bytes bytes) {
    try {
      return bv_pre::deserialise<Object>(params, bytes);
    } catch (const FormatError&) {
      bytes[bytes.size() / 2] ^= std::byte{1};
      return bv_pre::deserialise<Object>(params, bytes);
    }
  }
};

TEST(PlantedFault, ADroppedDigit) { expect_caught_by("round_trip", measured_pre<DropsADigit>()); }
TEST(PlantedFault, AnUnmaskedMessage) {
  expect_caught_by("wrong_key", measured_pre<DoesNotMask>());
}
TEST(PlantedFault, ABidirectionalKey) {
  expect_caught_by("unidirectional", measured_pre<Bidirectional>());
}
TEST(PlantedFault, AReaderThatIgnoresDamage) {
  expect_caught_by("serialisation", measured_pre<IgnoresDamage>());
}

TEST(PlantedFault, OneWrongTimedOutputDropsEveryTime) {
  Report report;
  const auto identity = [](size_t i) { return i; };
  report.time("first", 0, identity, [](size_t i, size_t output) { return i == output; });
  ASSERT_FALSE(report.finish()["ops"]["first"]["samples_ns"].empty());
  report.time("second", 0, identity, [](size_t, size_t output) { return output != 1; });
  EXPECT_EQ(report.finish()["reason"], "check timed_outputs failed: an output of second is wrong");
  EXPECT_TRUE(report.finish()["ops"].empty());
}

TEST(PlantedFault, OneWrongSlotOfAProduct) {
  Rng rng = Rng::from_seed("slot");
  const Ring ring(RingSpec::with_bits(64, 50));
  const Poly a = sample_uniform(ring, rng), b = sample_uniform(ring, rng);
  Integers slots(64);
  slots[9] = 1;
  const Coeffs x = ring.coefficients(a), y = ring.coefficients(b), fault(slots, 50);
  EXPECT_TRUE(is_product(a * b, x, y, rng));
  EXPECT_FALSE(is_product(a * b + ring.from_slots({&fault, 1}), x, y, rng));
}

TEST(NoiseMeter, CentresExactlyEvenAtAWideModulus) {
  const Ring ring(RingSpec::with_bits(16, 131));
  NoiseMeter meter;
  meter.add(ring.constant(-8));
  EXPECT_NEAR(meter.margin_bits(), 126, 1e-9);
  EXPECT_NEAR(meter.rms_bits(), 1, 1e-9);
}

TEST(Protocol, MeasuresAndCounts) {
  const Json record = answers(request().dump()).at(0);
  ASSERT_EQ(record["status"], "ok") << record["reason"];
  EXPECT_EQ(record["backend"], name_of(best_backend()));
  EXPECT_EQ(record["params"]["q"], RingSpec::with_bits(128, 24).q().word());
  EXPECT_EQ(record["ops"].size(), 7u);
  EXPECT_EQ(record["counts"]["reencrypt"], Json({{"ntt", 25}, {"vp", 48}}));
  EXPECT_EQ(answers(request("ntt").dump()).at(0)["status"], "ok");
}

TEST(Protocol, GivesOneLineOfKeysAndOnePerTrial) {
  Json job = request("ntru-pre");
  job.update({{"task", "vectors"}, {"count", 3}});
  job["params"]["k"] = 100;
  const auto lines = answers(job.dump());
  ASSERT_EQ(lines.size(), 4u);
  EXPECT_TRUE(lines[0]["params"]["q"].is_string());
  EXPECT_EQ(lines[0]["f"].size(), 3u);
  EXPECT_EQ(lines[3]["c"][2].size(), 128u);
}

TEST(Protocol, NamesAMissingParameter) {
  for (const std::string name : {"n", "k", "p", "r", "hops"}) {
    Json job = request();
    job["params"].erase(name);
    const std::string reason = answers(job.dump()).at(0)["reason"];
    EXPECT_TRUE(reason.starts_with("the parameter " + name + " is missing")) << reason;
  }
}

TEST(Protocol, AnswersEveryBadJobWithAReason) {
  std::vector<std::string> jobs = {"{", "[]", "{}"};
  for (const char* change :
       {R"({"schema":2})", R"({"task":"x"})", R"({"scheme":"x"})", R"({"backend":7})",
        R"({"seed":-1})", R"({"params":{"n":100}})", R"({"params":{"k":1e3}})",
        R"({"params":{"q":97}})", R"({"params":{"p":"x"}})", R"({"params":{"hops":0}})",
        R"({"params":{"sigma":0}})", R"({"params":{"primes":"257**"}})", R"({"params":3})"}) {
    Json job = request();
    job.merge_patch(Json::parse(change));
    jobs.push_back(job.dump());
  }
  for (const std::string& job : jobs) {
    const auto lines = answers(job);
    ASSERT_EQ(lines.size(), 1u);
    EXPECT_EQ(lines[0]["status"], "error") << job;
    EXPECT_NE(lines[0]["reason"], "") << job;
  }
}

}  // namespace
}  // namespace abebench::driver
