// The shim is shown to catch the faults that it is there for.
#include <gtest/gtest.h>

#include <numeric>

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "abebench/cuda/runtime.cuh"
#include "abebench/schemes/kpabe.h"

namespace abebench::cuda {
namespace {

constexpr unsigned kSize = 64;

struct Faults {
  bool no_barrier = false, half_barrier = false;
  int read_offset = 0, write_offset = 0, shared_offset = 0;
};

// Each thread takes the word of the one before. In launch order, only the first would miss its
// barrier.
__global__ void shift_kernel(uint64_t* data, Faults faults) {
  const int i = threadIdx.x;
  shared_words[i + faults.shared_offset] = data[i + faults.read_offset];
  if (!faults.no_barrier && !(faults.half_barrier && i % 2)) __syncthreads();
  if (i > 0) data[i + faults.write_offset] = shared_words[i - 1];
}

bool shifts_rightly(Faults faults, bool follows = true) {
  std::vector<uint64_t> data(kSize), expected(kSize);
  std::iota(data.begin(), data.end(), 0);
  std::iota(expected.begin() + 1, expected.end(), 0);
  const DeviceArray<uint64_t> copy(data);
  const Stream compute, download;
  const Event done;
  compute.launch(shift_kernel, Grid::over(kSize, 1, kSize * sizeof(uint64_t)), copy.get(), faults);
  compute.record(done);
  if (follows) download.follow(done);
  download.copy(data.data(), copy.get(), kSize * sizeof(uint64_t), cudaMemcpyDeviceToHost);
  download.wait();
  return data == expected;
}

TEST(Shim, CatchesAMissingBarrierAndAMissingEvent) {
  int unordered_right = 0;
  for (int trial = 0; trial < 20; ++trial) {
    EXPECT_TRUE(shifts_rightly({}));
    EXPECT_FALSE(shifts_rightly({.no_barrier = true}));
    unordered_right += shifts_rightly({}, false);
  }
  EXPECT_LT(unordered_right, 20);
}

TEST(ShimDeathTest, CatchesAccessOutOfBoundsAndADividedBarrier) {
  EXPECT_DEATH(shifts_rightly({.read_offset = 1}), "");
  EXPECT_DEATH(shifts_rightly({.write_offset = -2}), "a write before an allocation");
  EXPECT_DEATH(shifts_rightly({.shared_offset = 1}), "a write past shared memory");
  EXPECT_DEATH(shifts_rightly({.half_barrier = true}), "only some threads reached a barrier");
}

TEST(Shim, AFailedCallThrows) {
  EXPECT_THROW(Stream().launch(shift_kernel, {1, 1, 2048, 0}, nullptr, Faults{}),
               std::runtime_error);
}

TEST(Shim, DeviceMemoryFollowsTheDepthAndNotTheAttributes) {
  Rng rng = Rng::from_seed("memory");
  const auto peak_rows = [&](size_t attributes) {
    const kpabe::Params params(
        {std::make_shared<Ring>(RingSpec::with_bits(16, 60)), {.base = 1 << 30}}, {attributes});
    const auto pub = kpabe::setup(params, rng).pub;
    shim::take_peak_bytes();
    const auto machine = row_machine(params.shape());
    kpabe::MemoryRows C;
    const auto c = kpabe::encrypt({params, pub, *machine}, kpabe::Attributes(attributes),
                                  Message(16, 0), C, rng);
    kpabe::eval_changing({params, pub, *machine}, policy::Circuit::nand_tree(attributes), c.x, C);
    return shim::take_peak_bytes() / (params.m() * 2 * 16 * sizeof(uint32_t));
  };
  EXPECT_LE(peak_rows(128), peak_rows(8) + 2 * 4);
}

// A ciphertext in the host's memory, under a policy that reads some attributes twice.
class ShimEvaluation : public testing::Test {
 protected:
  ~ShimEvaluation() override { shim::card = {}; }

  Rng rng = Rng::from_seed("traffic");
  const policy::Circuit f =
      policy::Circuit::compile(policy::parse("(a and b and c) or (a and d) or (e xor b)"));
  const kpabe::Params params{
      {std::make_shared<Ring>(RingSpec::with_bits(64, 60)), {.base = 1 << 10}}, {5}};
  const size_t row_bytes = params.m() * 2 * 64 * sizeof(uint32_t);
  const kpabe::PublicKey pub = kpabe::setup(params, rng).pub;
  const std::unique_ptr<RowMachine> machine = row_machine(params.shape(), 2);
  const kpabe::Context context{params, pub, *machine, 2};
  kpabe::MemoryRows C;
  const kpabe::Attributes x =
      kpabe::encrypt(context, {true, false, true, true, false}, Message(64, 0), C, rng).x;
  kpabe::ResidentRows gate_keys{*machine, std::make_unique<kpabe::MemoryRows>()};
};

TEST_F(ShimEvaluation, MovesTheInputsOnceAndTheResultOnce) {
  const auto expect_rows = [&](size_t up, size_t down) {
    const shim::Traffic traffic = shim::take_traffic();
    EXPECT_EQ(traffic.up, up * row_bytes);
    EXPECT_EQ(traffic.down, down * row_bytes);
  };
  shim::take_traffic();
  const Row B_f = kpabe::eval_pk(context, f);
  expect_rows(0, 1);
  const kpabe::Evaluated out = kpabe::eval_changing(context, f, x, C, &gate_keys);
  expect_rows(6, 2);
  EXPECT_TRUE(kpabe::eval_fixed(context, f, x, C, gate_keys) == out.C_f && out.B_f == B_f);
  expect_rows(6, 1);
}

TEST_F(ShimEvaluation, EncryptionSendsOnlyItsSecret) {
  shim::take_traffic();
  kpabe::encrypt(context, x, Message(64, 0), C, rng);
  const shim::Traffic traffic = shim::take_traffic();
  EXPECT_EQ(traffic.up, row_bytes / params.m());
  EXPECT_EQ(traffic.down, 6 * row_bytes);
}

TEST_F(ShimEvaluation, RowsThatDoNotFitGoThroughTheHost) {
  const Row C_f = kpabe::eval_changing(context, f, x, C).C_f;
  shim::take_peak_bytes();
  shim::card.bytes = shim::take_peak_bytes() + 8 * row_bytes;
  shim::take_traffic();
  kpabe::eval_changing(context, f, x, C, &gate_keys);
  EXPECT_EQ(shim::take_traffic().down, (2 + kpabe::gate_key_count(f)) * row_bytes);
  EXPECT_TRUE(kpabe::eval_fixed(context, f, x, C, gate_keys) == C_f);
}

TEST_F(ShimEvaluation, ACardWithNoCodeIsRefusedBeforeAnyLaunch) {
  shim::card.major = 7;
  try {
    FAIL() << device_name();
  } catch (const Unavailable& error) {
    EXPECT_NE(std::string(error.what()).find("CUDAARCHS=70"), std::string::npos);
  }
}

}  // namespace
}  // namespace abebench::cuda
