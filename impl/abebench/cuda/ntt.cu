#include "abebench/cuda/ntt.cuh"

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "abebench/ring/twiddles.h"

namespace abebench::cuda {
namespace {

__global__ void forward_kernel(uint64_t* data, unsigned n, const Prime* primes, unsigned count) {
  const Prime prime = primes[blockIdx.x % count];
  data += size_t{blockIdx.x} * n;
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) shared_words[i] = data[i];
  const uint64_t two_p = 2 * prime.p;  // Values stay below twice this.
  for (int level = 31 - __clz(n / 2), node = 1; level >= 0; --level, node *= 2) {
    __syncthreads();
    for (unsigned pair = threadIdx.x; pair < n / 2; pair += blockDim.x) {
      const unsigned i = pair + (pair >> level << level), j = i + (1u << level);
      const uint64_t x = Prime::fold(shared_words[i], two_p);
      const uint64_t product = prime.times(shared_words[j], prime.forward[node + (pair >> level)]);
      shared_words[i] = x + product;
      shared_words[j] = x + two_p - product;
    }
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x)
    data[i] = Prime::fold(Prime::fold(shared_words[i], two_p), prime.p);
}

__global__ void inverse_kernel(uint64_t* data, unsigned n, const Prime* primes, unsigned count,
                               const Factor* scales, const uint64_t* factors, unsigned period) {
  const Prime prime = primes[blockIdx.x % count];
  const uint64_t two_p = 2 * prime.p;
  data += size_t{blockIdx.x} * n;
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    shared_words[i] =
        factors ? prime.reduce(Wide{data[i]} * factors[size_t{blockIdx.x % period} * n + i])
                : data[i];
  }
  for (unsigned level = 0, node = n / 2; node > 0; ++level, node /= 2) {
    __syncthreads();
    for (unsigned pair = threadIdx.x; pair < n / 2; pair += blockDim.x) {
      const unsigned i = pair + (pair >> level << level), j = i + (1u << level);
      const uint64_t x = shared_words[i], y = shared_words[j];
      shared_words[i] = Prime::fold(x + y, two_p);
      shared_words[j] = prime.times(x + two_p - y, prime.inverse[node + (pair >> level)]);
    }
  }
  __syncthreads();
  const Factor scale = scales[blockIdx.x % count];
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    data[i] = Prime::fold(prime.times(shared_words[i], scale), prime.p);
  }
}

class BatchTransformer final : public Transformer {
 public:
  BatchTransformer(size_t n, const BigInt& q)
      : n_(n),
        ntt_(n, {q}),
        scales_(std::vector{Factor::of(BigInt(n).inverse_mod(q), q),
                            Factor::of((BigInt(n).inverse_mod(q) << 64) % q, q)}) {}

  double forward(std::span<uint64_t> data) override {
    return run(data, [&](uint64_t* a, size_t count) { ntt_.forward(stream_, a, count, 1); });
  }
  double inverse(std::span<uint64_t> data) override {
    return run(data, [&](uint64_t* a, size_t count) {
      ntt_.inverse(stream_, a, count, 1, scales_.get());
    });
  }
  double multiply(std::span<uint64_t> data, std::span<const uint64_t> factors) override {
    require(data.size() == factors.size(), "there must be as many factors on each side");
    const DeviceArray<uint64_t> b(factors);
    return run(data, [&](uint64_t* a, size_t count) {
      ntt_.forward(stream_, a, count, 1);
      ntt_.forward(stream_, b.get(), count, 1);
      ntt_.inverse(stream_, a, count, 1, scales_.get() + 1, b.get(), count);
    });
  }

 private:
  template <class Work>
  double run(std::span<uint64_t> data, Work work) {
    require(!data.empty() && data.size() % n_ == 0, "each polynomial must have n coefficients");
    const DeviceArray<uint64_t> copy(data);
    const Event start, end;
    stream_.record(start);
    work(copy.get(), data.size() / n_);
    stream_.record(end);
    stream_.copy(data.data(), copy.get(), data.size_bytes(), cudaMemcpyDeviceToHost);
    stream_.wait();
    return end.ns_since(start);
  }

  size_t n_;
  Ntt ntt_;
  DeviceArray<Factor> scales_;
  Stream stream_;
};

}  // namespace

Ntt::Ntt(size_t n, const std::vector<BigInt>& primes) : n_(n), primes_(tabulate(primes)) {}

std::vector<Prime> Ntt::tabulate(const std::vector<BigInt>& primes) {
  if (n_ * sizeof(uint64_t) > properties().sharedMemPerBlockOptin) {
    throw Unavailable("n=" + std::to_string(n_) + " does not fit this device's shared memory");
  }
  std::vector<Prime> all;
  for (const BigInt& prime : primes) {
    const auto twiddles = prime_twiddles(n_, prime);
    std::vector<Factor> factors;
    for (const BigInt& w : twiddles.forward) factors.push_back(Factor::of(w, prime));
    for (const BigInt& w : twiddles.inverse) factors.push_back(Factor::of(w, prime));
    const Factor* table = tables_.emplace_back(factors).get();
    all.push_back({prime.word(), prime.inverse_mod(BigInt(1) << 64).word(), table, table + n_});
  }
  return all;
}

void Ntt::forward(const Stream& stream, uint64_t* data, size_t count, size_t primes) const {
  stream.launch(forward_kernel, grid(count), data, n_, primes_.get(), primes);
}

void Ntt::inverse(const Stream& stream, uint64_t* data, size_t count, size_t primes,
                  const Factor* scales, const uint64_t* factors, size_t period) const {
  stream.launch(inverse_kernel, grid(count), data, n_, primes_.get(), primes, scales, factors,
                period);
}

std::unique_ptr<Transformer> transformer(const RingSpec& spec) {
  properties();
  if (spec.primes().size() > 1 || spec.k() > RingSpec::kMaxFactorBits) {
    throw Unavailable("the cuda transform takes one prime of up to 62 bits");
  }
  return std::make_unique<BatchTransformer>(spec.n(), spec.q());
}

}  // namespace abebench::cuda
