// AES-128 in counter mode. Data passes through a few lanes of fixed size, each with its own stream,
// so that one piece is copied while another is encrypted.
#include <cstring>

#include "abebench/core/aes_rounds.h"
#include "abebench/core/error.h"
#include "abebench/rows/cuda/device.h"
#include "abebench/rows/cuda/runtime.cuh"

namespace abebench::cuda {
namespace {

// The AES table is copied into every bank of shared memory, and a thread reads only its own bank.
constexpr unsigned kBanks = 32, kLanes = 3, kBlocksPerThread = 32;

struct alignas(16) Block {
  uint32_t words[4];
};

__global__ void ctr_kernel(Block* data, size_t count, const AesKey<16> key, uint64_t high,
                           uint64_t low, const uint32_t* aes_table) {
  auto* table = reinterpret_cast<uint32_t*>(shared_words);
  for (unsigned i = threadIdx.x; i < kAesTableSize * kBanks; i += blockDim.x)
    table[i] = aes_table[i / kBanks];
  __syncthreads();

  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += size_t{gridDim.x} * blockDim.x) {
    const uint64_t lower = low + i, upper = high + (lower < low);
    uint32_t state[4] = {swap_bytes(upper >> 32), swap_bytes(upper), swap_bytes(lower >> 32),
                         swap_bytes(lower)};
    aes_encrypt(state, key, TurningTable<kBanks>{table + threadIdx.x % kBanks});
    Block block = data[i];
#pragma unroll
    for (int word = 0; word < 4; ++word) block.words[word] ^= state[word];
    data[i] = block;
  }
}

struct Lane {
  explicit Lane(size_t bytes) : host(bytes), device(bytes / sizeof(Block)) {}

  Pinned host;
  DeviceArray<Block> device;
  Event start, end;
  Stream stream;
  std::span<std::byte> awaited;  // Where the piece in flight belongs.
};

class StreamedCtr final : public DeviceCtr {
 public:
  StreamedCtr(const AesBlock& key, size_t piece_bytes)
      : key_(key), piece_bytes_(piece_bytes), table_(aes_table()) {}

  void apply(const AesBlock& counter, std::span<const std::byte> in,
             std::span<std::byte> out) override {
    require(in.size() == out.size(), "the input and the output differ in size");
    kernel_ns_ = 0;
    for (size_t at = 0, index = 0; at < in.size();
         at += piece_bytes_, index = (index + 1) % kLanes) {
      Lane& lane = index < lanes_.size() ? lanes_[index] : lanes_.emplace_back(piece_bytes_);
      collect(lane);
      lane.awaited = out.subspan(at, std::min(piece_bytes_, in.size() - at));
      std::memcpy(lane.host.get(), &in[at], lane.awaited.size());
      submit(lane, advanced(counter, at / sizeof(Block)));
    }
    for (Lane& lane : lanes_) collect(lane);
  }

  double kernel_ns() const override { return kernel_ns_; }

 private:
  void submit(const Lane& lane, const AesBlock& counter) const {
    const size_t count = (lane.awaited.size() + sizeof(Block) - 1) / sizeof(Block);
    const auto [high, low] = halves_of(counter);
    const size_t per_block = kThreads * kBlocksPerThread;
    const Grid grid{(count + per_block - 1) / per_block, 1, kThreads,
                    kAesTableSize * kBanks * sizeof(uint32_t)};
    lane.stream.copy(lane.device.get(), lane.host.get(), count * sizeof(Block),
                     cudaMemcpyHostToDevice);
    lane.stream.record(lane.start);
    lane.stream.launch(ctr_kernel, grid, lane.device.get(), count, key_, high, low, table_.get());
    lane.stream.record(lane.end);
    lane.stream.copy(lane.host.get(), lane.device.get(), lane.awaited.size(),
                     cudaMemcpyDeviceToHost);
  }

  void collect(Lane& lane) {
    if (lane.awaited.empty()) return;
    lane.stream.wait();
    kernel_ns_ += lane.end.ns_since(lane.start);
    std::memcpy(lane.awaited.data(), lane.host.get(), lane.awaited.size());
    lane.awaited = {};
  }

  AesKey<16> key_;
  size_t piece_bytes_;
  DeviceArray<uint32_t> table_;
  std::vector<Lane> lanes_;
  double kernel_ns_ = 0;
};

}  // namespace

std::unique_ptr<DeviceCtr> ctr(const AesBlock& key, size_t piece_bytes) {
  require(piece_bytes > 0 && piece_bytes % sizeof(Block) == 0, "a piece must be whole blocks");
  properties();
  return std::make_unique<StreamedCtr>(key, piece_bytes);
}

}  // namespace abebench::cuda
