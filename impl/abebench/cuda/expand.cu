// docs/formats.md has the rule for the draws, under "Elements from a hash or a seed".
#include "abebench/cuda/expand.cuh"

namespace abebench::cuda {
namespace {

constexpr unsigned kBatchWords = 256, kExpandThreads = 512;

// What the threads of a block share, after the AES table.
struct Tally {
  uint32_t rejected[kExpandThreads * 4 / 32];  // A bit for each draw of this step.
  uint32_t last_draw, too_large;
};

// One element's stream, of which each thread of the block encrypts some counters.
struct Source {
  const SharedAes& aes;
  const AesKey<32>& key;
  uint64_t stream;
};

// Draws the top one or two planes, and returns the counters that this used. A value's place is that
// of its draw, less the draws before it that were rejected.
template <class Word>
__device__ unsigned draw_top(uint32_t* out, const Expander::Bound& bound, const Source& source,
                             unsigned counter, Tally& tally) {
  constexpr unsigned kEach = 16 / sizeof(Word);
  const unsigned step = blockDim.x * kEach, offset = threadIdx.x * kEach;
  for (unsigned first = 0, filled = 0; filled < bound.n; first += step) {
    if (threadIdx.x < step / 32) tally.rejected[threadIdx.x] = 0;
    __syncthreads();
    uint32_t words[4], rejected = 0;
    source.aes.encrypt(words, source.key, source.stream, counter + first / kEach + threadIdx.x);
    uint64_t values[kEach];
#pragma unroll
    for (unsigned k = 0; k < kEach; ++k) {
      const Word draw =
          kEach == 4 ? words[k] : uint64_t{words[2 * k % 4 + 1]} << 32 | words[2 * k % 4];
      const auto product = static_cast<unsigned __int128>(draw) * bound.top;
      values[k] = product >> 8 * sizeof(Word);
      rejected |= (static_cast<Word>(product) < bound.threshold) << k;
    }
    if (rejected) atomicOr(&tally.rejected[offset / 32], rejected << offset % 32);
    __syncthreads();

    unsigned i = filled + offset - __popc(tally.rejected[offset / 32] & ((1u << offset % 32) - 1));
    filled += step;
    for (unsigned w = 0; w < step / 32; ++w) {
      const unsigned count = __popc(tally.rejected[w]);
      filled -= count;
      i -= w < offset / 32 ? count : 0;
    }
#pragma unroll
    for (unsigned k = 0; k < kEach; ++k) {
      if (rejected >> k & 1 || i >= bound.n) continue;
      out[i] = values[k] & kLimbMask;
      if (kEach == 2) out[bound.n + i] = values[k] >> kLimbBits;
      if (++i == bound.n) tally.last_draw = first + offset + k;
    }
    __syncthreads();
  }
  return (tally.last_draw / kBatchWords + 1) * kBatchWords / kEach;
}

// A block draws one element.
__global__ void __launch_bounds__(kExpandThreads)
    expand_kernel(uint32_t* out, const __grid_constant__ Expander::Bound bound,
                  const AesKey<32> key, uint64_t first_stream, const uint32_t* aes_table) {
  const SharedAes aes(aes_table);
  const Source source{aes, key, first_stream + blockIdx.y};
  Tally& tally = *reinterpret_cast<Tally*>(shared_words + SharedAes::kBytes / sizeof(uint64_t));
  const unsigned n = bound.n;
  out += size_t{blockIdx.y} * bound.planes * n;
  if (bound.planes == 1) {
    draw_top<uint32_t>(out, bound, source, 0, tally);
    return;
  }
  const unsigned lower_words = (bound.planes - 2) * n;
  for (unsigned counter = 0;; counter += lower_words / 4) {
    counter += draw_top<uint64_t>(out + lower_words, bound, source, counter, tally);
    for (unsigned i = threadIdx.x; i < lower_words / 4; i += blockDim.x) {
      uint32_t words[4];
      aes.encrypt(words, key, source.stream, counter + i);
#pragma unroll
      for (unsigned k = 0; k < 4; ++k) out[4 * i + k] = words[k] & kLimbMask;
    }
    if (threadIdx.x == 0) tally.too_large = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
      int32_t below = 0;
      for (unsigned j = 0; j < bound.planes; ++j)
        below = static_cast<int32_t>(out[j * n + i] - bound.q.limbs[j] + below) >> 31;
      if (!below) atomicOr(&tally.too_large, 1);
    }
    __syncthreads();
    if (!tally.too_large) return;
  }
}

// Thread j adds 2^(j window) to the constant coefficient of element j, modulo q.
__global__ void gadget_kernel(uint32_t* row, const __grid_constant__ Expander::Bound bound,
                              unsigned window) {
  const unsigned bit = threadIdx.x * window;
  row += size_t{threadIdx.x} * bound.planes * bound.n;
  const auto sum = [&](unsigned j) -> int32_t {
    return row[j * bound.n] + (j == bit / kLimbBits ? 1 << bit % kLimbBits : 0);
  };
  int32_t below = 0, carry = 0;
  for (unsigned j = 0; j < bound.planes; ++j)
    below = (sum(j) - static_cast<int32_t>(bound.q.limbs[j]) + below) >> kLimbBits;
  for (unsigned j = 0; j < bound.planes; ++j, carry >>= kLimbBits) {
    carry += sum(j) - static_cast<int32_t>(below < 0 ? 0 : bound.q.limbs[j]);
    row[j * bound.n] = carry & kLimbMask;
  }
}

Expander::Bound bound_of(const RingSpec& spec) {
  const unsigned planes = limbs_for(spec.k()), lower = planes < 2 ? 0 : planes - 2;
  const uint64_t top = spec.q().word(lower * kLimbBits) + (lower > 0);
  const uint64_t threshold = planes == 1 ? (uint64_t{1} << 32) % top : -top % top;
  return {Limbs(spec.q()), static_cast<unsigned>(spec.n()), planes, top, threshold};
}

}  // namespace

Expander::Expander(const RowShape& shape)
    : m_(shape.m()), window_(shape.window), bound_(bound_of(shape.spec)), aes_table_(aes_table()) {}

void Expander::run(const Stream& stream, uint32_t* out, const Digest& seed, uint64_t index,
                   bool plus_gadget) const {
  const size_t threads = std::clamp(bound_.n / 2, kWarp, kExpandThreads);
  stream.launch(expand_kernel, {1, m_, threads, SharedAes::kBytes + sizeof(Tally)}, out, bound_,
                AesKey<32>(seed), index * m_, aes_table_.get());
  if (plus_gadget) stream.launch(gadget_kernel, {1, 1, m_ - 2, 0}, out, bound_, window_);
}

}  // namespace abebench::cuda
