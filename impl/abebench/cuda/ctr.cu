// AES-128 in counter mode. Data passes through a few lanes of fixed size, each with its own stream,
// so that one piece goes up and one comes down while a third is encrypted. The host copies nothing.
#include "abebench/core/error.h"
#include "abebench/cuda/aes.cuh"
#include "abebench/cuda/device.h"

namespace abebench::cuda {
namespace {

// A thread takes at least kLeastPerThread AES blocks, to pay for its share of the table. A
// multiprocessor has shared memory for about kBlocksPerProcessor tables.
constexpr size_t kLanes = 4, kLeastPerThread = 4, kBlocksPerProcessor = 6;

struct alignas(16) Block {
  uint32_t words[4];
};

__global__ void ctr_kernel(Block* data, size_t count, const AesKey<16> key, uint64_t high,
                           uint64_t low, const uint32_t* aes_table) {
  const SharedAes aes(aes_table);
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += size_t{gridDim.x} * blockDim.x) {
    Block block = data[i];
    uint32_t pad[4];
    aes.encrypt(pad, key, high + (low + i < low), low + i);
#pragma unroll
    for (int word = 0; word < 4; ++word) block.words[word] ^= pad[word];
    data[i] = block;
  }
}

struct Lane {
  explicit Lane(size_t bytes) : device(DeviceArray<Block>::zeros(bytes / sizeof(Block))) {}

  DeviceArray<Block> device;
  Event start, end;
  Stream stream;
  bool busy = false;
};

class StreamedCtr final : public DeviceCtr {
 public:
  StreamedCtr(const AesBlock& key, size_t piece_bytes, size_t processors)
      : key_(key), piece_bytes_(piece_bytes), processors_(processors), table_(aes_table()) {}

  void apply(const AesBlock& counter, std::span<const std::byte> in,
             std::span<std::byte> out) override {
    require(in.size() == out.size(), "the input and the output differ in size");
    kernel_ns_ = 0;
    for (size_t at = 0, index = 0; at < in.size();
         at += piece_bytes_, index = (index + 1) % kLanes) {
      Lane& lane = index < lanes_.size() ? lanes_[index] : lanes_.emplace_back(piece_bytes_);
      collect_time(lane);
      submit(lane, advanced(counter, at / sizeof(Block)), &in[at], &out[at],
             std::min(piece_bytes_, in.size() - at));
    }
    for (Lane& lane : lanes_) {
      collect_time(lane);
      lane.stream.wait();
    }
  }

  std::shared_ptr<std::byte[]> allocate(size_t bytes) const override {
    const auto pinned = std::make_shared<Pinned>(bytes);
    return {pinned, pinned->get()};
  }

  double kernel_ns() const override { return kernel_ns_; }

 private:
  void submit(Lane& lane, const AesBlock& counter, const std::byte* in, std::byte* out,
              size_t bytes) const {
    const size_t count = parts_of(bytes, sizeof(Block));
    const auto [high, low] = halves_of(counter);
    const size_t blocks =
        std::min(parts_of(count, kThreads * kLeastPerThread), processors_ * kBlocksPerProcessor);
    lane.stream.copy(lane.device.get(), in, bytes, cudaMemcpyHostToDevice);
    lane.stream.record(lane.start);
    lane.stream.launch(ctr_kernel, {blocks, 1, kThreads, SharedAes::kBytes}, lane.device.get(),
                       count, key_, high, low, table_.get());
    lane.stream.record(lane.end);
    lane.stream.copy(out, lane.device.get(), bytes, cudaMemcpyDeviceToHost);
    lane.busy = true;
  }

  void collect_time(Lane& lane) {
    if (std::exchange(lane.busy, false)) kernel_ns_ += lane.end.ns_since(lane.start);
  }

  AesKey<16> key_;
  size_t piece_bytes_, processors_;
  DeviceArray<uint32_t> table_;
  std::vector<Lane> lanes_;
  double kernel_ns_ = 0;
};

}  // namespace

std::unique_ptr<DeviceCtr> ctr(const AesBlock& key, size_t piece_bytes) {
  require(piece_bytes > 0 && piece_bytes % sizeof(Block) == 0, "a piece must be whole blocks");
  return std::make_unique<StreamedCtr>(key, piece_bytes, properties().multiProcessorCount);
}

}  // namespace abebench::cuda
