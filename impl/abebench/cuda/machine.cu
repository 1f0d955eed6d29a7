// The row machine of a CUDA device. Uploads, kernels and downloads each have a stream, ordered by
// events, so the device takes in the next gate's rows while this gate is computed.
#include <cstring>
#include <deque>

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "abebench/cuda/expand.cuh"
#include "abebench/cuda/gate.cuh"
#include "abebench/cuda/mask.cuh"

namespace abebench::cuda {
namespace {

// A gate uploads up to four rows, so this many uploads may be in flight. As many freed rows are
// also held back from reuse, which gives the last kernel that reads each one time to finish.
constexpr size_t kInFlight = 4;
// Rows are kept for later only while this many more would fit. The deepest circuit needs about 40.
constexpr size_t kReservedRows = 64;

class CudaMachine final : public RowMachine {
 public:
  CudaMachine(const RowShape& shape, const std::vector<BigInt>& primes, size_t threads)
      : RowMachine(shape),
        threads_(threads),
        element_bytes_(limbs_for(shape.spec.k()) * shape.spec.n() * sizeof(uint32_t)),
        row_bytes_(shape.m() * element_bytes_),
        ntt_(shape.spec.n(), primes),
        expander_(shape),
        gates_(shape),
        masker_(shape, ntt_, primes),
        arrivals_(row_bytes_) {
    while (staging_.size() < kInFlight) staging_.push_back({Pinned(row_bytes_), Event()});
  }
  ~CudaMachine() override { warn(cudaDeviceSynchronize()); }

  Slot hold(SharedRow row) override {
    shape().require_fits(*row);
    return upload(row_bytes_, [&](std::byte* to) {
      parallel_for(threads_, row->size(), [&](size_t j, size_t) {
        std::memcpy(to + j * element_bytes_, (*row)[j].plane(0), element_bytes_);
      });
    });
  }

  SharedRow fetch(const Slot& slot) override {
    download_.copy(arrivals_.get(), await(slot, download_), row_bytes_, cudaMemcpyDeviceToHost);
    download_.wait();
    return std::make_shared<PlainRow>(parallel_map(threads_, shape().m(), [&](size_t j) {
      Coeffs element(shape().spec.n(), shape().spec.k());
      std::memcpy(element.plane(0), arrivals_.get() + j * element_bytes_, element_bytes_);
      return element;
    }));
  }

  Slot expand(const Digest& seed, uint64_t index, bool plus_gadget) override {
    const auto out = acquire(compute_);
    timed([&] { expander_.run(compute_, out->words(), seed, index, plus_gadget); });
    compute_.record(out->memory.event);
    return out;
  }

  bool has_room() const override {
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total), "find its free memory");
    return free / row_bytes_ + spare_.size() > kReservedRows;
  }

  std::vector<Slot> multiply(const Slot& left, std::span<const Sum> sums) override {
    require_valid(sums);
    std::vector<std::shared_ptr<Row>> rows;
    std::vector<GateProduct::Operand> operands;
    for (const Sum& sum : sums) {
      Joiner::Terms terms{nullptr, 0, sum.factor};
      for (size_t a = 0; a < sum.addends.size(); ++a) {
        terms.addends[a] = await(sum.addends[a].row, compute_);
        terms.addend_factors[a] = sum.addends[a].factor;
      }
      operands.push_back(
          {rows.emplace_back(acquire(compute_))->words(), await(sum.right, compute_), terms});
    }
    const uint32_t* digits = await(left, compute_);
    timed([&] { gates_.run(compute_, digits, operands); });
    for (const auto& row : rows) compute_.record(row->memory.event);
    return {rows.begin(), rows.end()};
  }

  void use_secret(const Coeffs& s, const Digest& key) override {
    require_valid(s);
    const Slot held =
        upload(element_bytes_, [&](std::byte* to) { std::memcpy(to, s.plane(0), element_bytes_); });
    const uint32_t* words = await(held, compute_);
    timed([&] { masker_.use_secret(compute_, words, key); });
  }

  Slot mask(const Slot& row, uint64_t index, std::span<const int8_t> signs) override {
    require_valid(signs);
    Slot held;  // The signs travel in a row's memory, which has more than m^2 bytes.
    if (!signs.empty())
      held =
          upload(signs.size(), [&](std::byte* to) { std::memcpy(to, signs.data(), signs.size()); });
    const auto* mixing = held ? reinterpret_cast<const int8_t*>(await(held, compute_)) : nullptr;
    const uint32_t* words = await(row, compute_);
    const auto out = acquire(compute_);
    timed([&] { masker_.run(compute_, out->words(), words, index, mixing); });
    compute_.record(out->memory.event);
    return out;
  }

  double finish_ns() override {
    collect_times(0);
    return std::exchange(busy_ns_, 0);
  }

 private:
  struct Memory {
    DeviceArray<std::byte> bytes;
    Event event;  // While a row has it: when it is written. While spare: when it was last read.
  };

  struct Row final : Held {
    Row(CudaMachine& machine, Memory memory) : machine(machine), memory(std::move(memory)) {}
    // fetch() waits for its download, so only kernels can still be reading this row.
    ~Row() override {
      warn(cudaStreamWaitEvent(machine.compute_.get(), memory.event.get(), 0));
      warn(cudaEventRecord(memory.event.get(), machine.compute_.get()));
      machine.spare_.push_back(std::move(memory));
    }
    uint32_t* words() const { return reinterpret_cast<uint32_t*>(memory.bytes.get()); }

    CudaMachine& machine;
    Memory memory;
  };

  struct Staging {
    Pinned bytes;
    Event sent;
  };

  std::shared_ptr<Row> acquire(const Stream& writer) {
    if (spare_.size() <= kInFlight)
      return std::make_shared<Row>(*this, Memory{DeviceArray<std::byte>(row_bytes_), Event()});
    auto row = std::make_shared<Row>(*this, std::move(spare_.front()));
    spare_.pop_front();
    writer.follow(row->memory.event);
    return row;
  }

  const uint32_t* await(const Slot& slot, const Stream& reader) const {
    const Row& row = dynamic_cast<const Row&>(*slot);
    reader.follow(row.memory.event);
    return row.words();
  }

  template <class Fill>
  Slot upload(size_t bytes, Fill fill) {
    Staging& staging = staging_[uploads_++ % kInFlight];
    staging.sent.wait();
    fill(staging.bytes.get());
    const auto row = acquire(upload_);
    upload_.copy(row->words(), staging.bytes.get(), bytes, cudaMemcpyHostToDevice);
    upload_.record(staging.sent);
    upload_.record(row->memory.event);
    return row;
  }

  template <class Work>
  void timed(Work work) {
    collect_times(4 * kInFlight);
    const auto& [start, end] = spans_.emplace_back();
    compute_.record(start);
    work();
    compute_.record(end);
  }

  void collect_times(size_t keep) {
    for (; spans_.size() > keep; spans_.pop_front())
      busy_ns_ += spans_.front().second.ns_since(spans_.front().first);
  }

  size_t threads_, element_bytes_, row_bytes_, uploads_ = 0;
  Ntt ntt_;  // First, since it refuses an n that is too large for shared memory.
  Expander expander_;
  GateProduct gates_;
  Masker masker_;
  Stream upload_, compute_, download_;
  Pinned arrivals_;
  std::vector<Staging> staging_;
  std::deque<Memory> spare_;
  std::deque<std::pair<Event, Event>> spans_;
  double busy_ns_ = 0;
};

}  // namespace

std::unique_ptr<RowMachine> row_machine(RowShape shape, size_t threads) {
  properties();
  return std::make_unique<CudaMachine>(shape, crt_primes(shape.spec), threads);
}

}  // namespace abebench::cuda
