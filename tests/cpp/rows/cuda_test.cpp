// The CUDA back end against the CPU's, bit for bit: on the shim, and in abebench-device-tests on a
// GPU.
#include "abebench/core/error.h"
#include "abebench/rows/cpu/machine.h"
#include "abebench/rows/cuda/device.h"
#include "driver/protocol.h"
#include "files_support.h"
#include "machine_support.h"

namespace abebench {
namespace {

using driver::Json;

class CudaTest : public testing::Test {
 protected:
  void SetUp() override {
    try {
      cuda::device_name();
    } catch (const Unavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  // Two gates, one feeding the other, and both kinds of masking.
  static std::vector<PlainRow> exercise(RowMachine& machine, const SharedRow& a,
                                        const SharedRow& b) {
    const size_t m = a->size();
    const auto x = machine.hold(a), y = machine.hold(b);
    auto slots = machine.multiply(
        x, std::vector<RowMachine::Sum>{{-2, y, {{1, x}, {-1, y}, {2, y}}}, {1, x, {}}});
    slots.push_back(
        machine.multiply(slots[0], std::vector<RowMachine::Sum>{{-1, slots[1], {{1, x}}}})[0]);
    std::vector<int8_t> signs(m * m, 1);
    for (size_t i = 0; i < signs.size(); i += 3) signs[i] = -1;
    machine.use_secret((*a)[0], hash("test", "noise"));
    slots.push_back(machine.mask(y, uint64_t{1} << 40, {}));
    slots.push_back(machine.mask(y, 1, signs));
    std::vector<PlainRow> rows;
    for (const auto& slot : slots) rows.push_back(*machine.fetch(slot));
    return rows;
  }

  static void expect_equal(const RowShape& shape, const SharedRow& a, const SharedRow& b) {
    const auto found = exercise(*cuda::row_machine(shape), a, b),
               expected = exercise(*cpu_machine(shape), a, b);
    for (size_t i = 0; i < found.size(); ++i) {
      EXPECT_TRUE(found[i] == expected[i])
          << "row " << i << ", n=" << shape.spec.n() << " k=" << shape.spec.k();
    }
  }

  static std::vector<Json> answers(const char* task, const char* scheme, const char* backend,
                                   const Json& params) {
    const Json job = {{"schema", 1},        {"task", task}, {"scheme", scheme},
                      {"backend", backend}, {"seed", 1},    {"round", 1},
                      {"budget_s", 0},      {"trials", 2},  {"params", params}};
    std::vector<Json> lines;
    driver::answer(job.dump(), [&](const Json& line) { lines.push_back(line); });
    return lines;
  }

  Rng rng = Rng::from_seed("cuda");
};

TEST_F(CudaTest, KernelsEqualTheCpuForEveryKindOfModulusAndDigit) {
  for (const RowShape& shape :
       {RowShape{RingSpec(16, {*greatest_prime(16, 36)}), 1, Digits::balanced, 4.57825},
        RowShape{RingSpec::with_bits(16, 21), 1, Digits::plain, 2},
        RowShape{RingSpec::with_bits(32, 132), 13, Digits::balanced, 17},
        RowShape{widest_spec(16), 30, Digits::plain, 4}}) {
    expect_equal(shape, random_row(shape, rng), random_row(shape, rng));
    expect_equal(shape, constant_row(shape, 1), constant_row(shape, shape.spec.q() / 2));
  }
}

// Several tiles to a digit, and more shared memory than a kernel gets without asking.
TEST_F(CudaTest, KernelsEqualTheCpuAtALargeDegree) {
  const RowShape shape{RingSpec::with_bits(8192, 40), 20, Digits::balanced, 4};
  expect_equal(shape, random_row(shape, rng), random_row(shape, rng));
}

TEST_F(CudaTest, AWholeCircuitGivesTheCpusVectorsAndPassesTheChecks) {
  Json params = {
      {"n", 64}, {"k", 70}, {"base", 1024}, {"policy", "(a or b) and (c xor not d) and e"}};
  for (const char* noise : {"paper", "independent"}) {
    params["noise"] = noise;
    const auto lines = answers("vectors", "kpabe", "cuda", params);
    ASSERT_EQ(lines.size(), 2u) << lines[0]["reason"];
    EXPECT_TRUE(lines == answers("vectors", "kpabe", "portable", params));
  }
  const Json record =
      answers("measure", "kpabe", "cuda", {{"n", 256}, {"k", 56}, {"base", 4096}}).at(0);
  ASSERT_EQ(record["status"], "ok") << record["reason"];
  EXPECT_EQ(record["backend"], "cuda");
  EXPECT_EQ(record["provenance"]["gpu"], cuda::device_name());
  EXPECT_GT(record["ops"]["eval_fixed_kernels"]["samples_ns"][0], 0);
}

TEST_F(CudaTest, BatchedTransformsEqualTheCpus) {
  for (const auto& [n, k] : {std::pair{16, 62}, {2048, 24}}) {
    const Json record =
        answers("measure", "ntt", "cuda", {{"n", n}, {"q", greatest_prime(n, k)->to_string()}})
            .at(0);
    EXPECT_EQ(record["ops"].size(), 3u) << record["reason"];
  }
  EXPECT_EQ(answers("measure", "ntt", "cuda", {{"n", 32768}, {"k", 30}}).at(0)["status"],
            "skipped");
}

TEST_F(CudaTest, AesGivesTheNistVectors) {
  expect_nist_ctr([](const AesBlock& key) { return cuda::ctr(key, 16); });
}

// More pieces than lanes, more than one block of threads, and every carry of the counter.
TEST_F(CudaTest, AesEqualsOpenSsl) {
  AesBlock key;
  rng.fill(key);
  for (const size_t piece : {48, 1 << 18}) {
    const auto device = cuda::ctr(key, piece);
    expect_same_ctr(*device, *openssl_ctr(key), {0, 1, 15, 16, 17, 1000, piece + piece / 2 + 5},
                    rng);
  }
}

TEST_F(CudaTest, AesPassesTheDriversChecks) {
  const Json record = answers("measure", "aes-ctr", "cuda", {{"bytes", 1000}}).at(0);
  ASSERT_EQ(record["status"], "ok") << record["reason"];
  EXPECT_GT(record["ops"]["encrypt_kernels"]["samples_ns"][0], 0);
}

TEST_F(CudaTest, AFileOfOneBackEndOpensWithTheOther) {
  const Vault vault;
  const Bytes plain = random_bytes(tools::kChunkBytes + 17, rng);
  EXPECT_EQ(vault.open(vault.seal(plain, Backend::cuda), best_backend()), plain);
  EXPECT_EQ(vault.open(vault.seal(plain, best_backend()), Backend::cuda), plain);
}

}  // namespace
}  // namespace abebench
