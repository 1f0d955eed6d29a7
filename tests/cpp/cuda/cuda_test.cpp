// The CUDA back end against the CPU's, bit for bit: on the shim, and in abebench-device-tests on a
// GPU.
#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "driver/checks/device_check.h"
#include "driver/protocol/protocol.h"
#include "faults.h"
#include "files_support.h"
#include "support.h"

namespace abebench {
namespace {

using driver::Json;

class CudaTest : public testing::Test {
 protected:
  void SetUp() override {
    try {
      cuda::device_name();
    } catch (const Unavailable& error) {
#ifdef NEEDS_DEVICE
      FAIL() << error.what();
#else
      GTEST_SKIP() << error.what();
#endif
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

TEST_F(CudaTest, KernelsEqualTheCpuForEveryKindOfModulusDigitAndDegree) {
  const Json record = driver::check_device("small");
  EXPECT_EQ(record["status"], "ok") << record["checks"];
  EXPECT_EQ(record["checks"].size(), 5u);
}

TEST_F(CudaTest, KernelsEqualTheCpuAtThePapersSizes) {
  const Json record = driver::check_device("paper");
  EXPECT_EQ(record["status"], "ok") << record["checks"];
  EXPECT_EQ(record["checks"].size(), 3u);
}

TEST_F(CudaTest, AWholeCircuitGivesTheCpusVectorsAndPassesTheChecks) {
  Json params = driver::kpabe_params(
      {{"n", 64}, {"k", 70}, {"base", 1024}, {"policy", "(a or b) and (c xor not d) and e"}});
  for (const char* noise : {"paper", "independent"}) {
    params["noise"] = noise;
    const auto lines = answers("vectors", "kpabe", "cuda", params);
    ASSERT_EQ(lines.size(), 2u) << lines[0]["reason"];
    EXPECT_TRUE(lines == answers("vectors", "kpabe", "portable", params));
  }
  params = driver::kpabe_params({{"n", 256}, {"k", 56}, {"base", 4096}, {"attributes", 2}});
  const Json record = answers("measure", "kpabe", "cuda", params).at(0);
  ASSERT_EQ(record["status"], "ok") << record["reason"];
  EXPECT_EQ(record["backend"], "cuda");
  EXPECT_EQ(record["provenance"]["gpu"], cuda::device_name());
  EXPECT_EQ(record["provenance"]["gpu_core_mhz"], std::to_string(cuda::device_facts().core_mhz));
  EXPECT_GT(record["ops"]["eval_fixed_kernels"]["samples_ns"][0], 0);
}

TEST_F(CudaTest, BatchedTransformsEqualTheCpus) {
  for (const auto& [n, k] : {std::pair{16, 62}, {2048, 24}}) {
    const Json record =
        answers("measure", "ntt", "cuda", {{"n", n}, {"q", greatest_prime(n, k)->to_string()}})
            .at(0);
    EXPECT_EQ(record["ops"].size(), 3u) << record["reason"];
    EXPECT_TRUE(answers("vectors", "ntt", "cuda", record["params"]) ==
                answers("vectors", "ntt", "portable", record["params"]));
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
  const Json record =
      answers("measure", "aes-ctr", "cuda", {{"bytes", 1000}, {"cipher", "ctr"}}).at(0);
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
