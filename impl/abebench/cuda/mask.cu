#include <numeric>

#include "abebench/core/error.h"
#include "abebench/cuda/mask.cuh"
#include "abebench/sampling/gaussian.h"

namespace abebench::cuda {
namespace {

// out[element][prime] = the element modulo that prime. `weights` has 2^(30 j + 64) modulo each.
__global__ void crt_kernel(uint64_t* out, const uint32_t* row, unsigned n, unsigned planes,
                           const uint64_t* weights, const Prime* primes, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  row += size_t{blockIdx.y} * planes * n + i;
  for (unsigned t = 0; t < count; ++t) {
    Wide sum = 0;
    for (unsigned j = 0; j < planes; ++j) sum += Wide{weights[t * planes + j]} * row[j * n];
    out[(size_t{blockIdx.y} * count + t) * n + i] = primes[t].reduce(sum);
  }
}

// A block draws one element. A counter of its stream gives the words for two samples.
__global__ void noise_kernel(int32_t* out, unsigned n, const AesKey<32> key, uint64_t first_stream,
                             const uint32_t* aes_table, const int64_t* tail, unsigned tail_size) {
  const SharedAes aes(aes_table);
  for (unsigned counter = threadIdx.x; counter < n / 2; counter += blockDim.x) {
    uint32_t words[4];
    aes.encrypt(words, key, first_stream + blockIdx.y, counter);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int64_t word = uint64_t{words[2 * half + 1]} << 32 | words[2 * half];
      int32_t magnitude = 0;
      for (unsigned i = 0; i < tail_size; ++i) magnitude += (word & INT64_MAX) < tail[i];
      out[size_t{blockIdx.y} * n + 2 * counter + half] = word < 0 ? -magnitude : magnitude;
    }
  }
}

__global__ void mix_kernel(int32_t* out, const int32_t* first, const int8_t* signs, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, m = gridDim.y;
  int32_t sum = 0;
  for (unsigned h = 0; h < m; ++h) sum += signs[blockIdx.y * m + h] * first[size_t{h} * n + i];
  out[size_t{blockIdx.y} * n + i] = sum;
}

BigInt product_of(const std::vector<BigInt>& primes) {
  return std::accumulate(primes.begin(), primes.end(), BigInt(1), std::multiplies());
}

std::vector<BigInt> cofactors(const std::vector<BigInt>& primes) {
  std::vector<BigInt> all;
  for (const BigInt& prime : primes) all.push_back(product_of(primes) / prime);
  return all;
}

// The factor for each prime after the inverse transform. It divides by n, undoes the 2^-64 of a
// Montgomery product, and divides by the prime's cofactor for the inverse CRT.
std::vector<Factor> scales(size_t n, const std::vector<BigInt>& primes) {
  std::vector<Factor> all;
  for (const BigInt& p : primes)
    all.push_back(Factor::of(((product_of(primes) / p * n).inverse_mod(p) << 64) % p, p));
  return all;
}

std::vector<uint64_t> plane_weights(size_t planes, const std::vector<BigInt>& primes) {
  std::vector<uint64_t> all;
  for (const BigInt& p : primes) {
    for (size_t j = 0; j < planes; ++j)
      all.push_back(((BigInt(1) << (kLimbBits * j + 64)) % p).word());
  }
  return all;
}

}  // namespace

// A product's coefficient is below n q^2 in magnitude. The primes' product is at least 4 times
// that, so that the inverse CRT can find in floating point which multiple of it to subtract.
std::vector<BigInt> crt_primes(const RingSpec& spec) {
  std::vector<BigInt> primes;
  const BigInt needed = 4 * spec.n() * spec.q() * spec.q();
  for (BigInt p = *greatest_prime(spec.n(), 62); product_of(primes) < needed;
       p = p - 2 * spec.n()) {
    if (p.is_prime()) primes.push_back(p);
  }
  return primes;
}

Masker::Masker(const RowShape& shape, const Ntt& ntt, const std::vector<BigInt>& primes)
    : ntt_(ntt),
      n_(shape.spec.n()),
      m_(shape.m()),
      planes_(limbs_for(shape.spec.k())),
      primes_(primes.size()),
      tail_(gaussian_tail_table(shape.sigma)),
      joiner_(shape.spec, cofactors(primes), ntt.primes(), product_of(primes)),
      scales_(scales(n_, primes)),
      plane_weights_(plane_weights(planes_, primes)),
      secret_(primes_ * n_),
      residues_(m_ * primes_ * n_),
      device_tail_(tail_),
      aes_table_(aes_table()),
      first_noise_(m_ * n_),
      noise_(m_ * n_) {}

void Masker::transform(const Stream& stream, uint64_t* out, const uint32_t* row,
                       size_t elements) const {
  stream.launch(crt_kernel, Grid::over(n_, elements), out, row, n_, planes_, plane_weights_.get(),
                ntt_.primes(), primes_);
  ntt_.forward(stream, out, elements * primes_, primes_);
}

void Masker::draw(const Stream& stream, int32_t* out, uint64_t index) const {
  stream.launch(noise_kernel, {1, m_, std::min<size_t>(n_ / 2, 2 * kThreads), SharedAes::kBytes},
                out, n_, *key_, index * m_, aes_table_.get(), device_tail_.get(), tail_.size());
}

void Masker::use_secret(const Stream& stream, const uint32_t* s, const Digest& key) {
  key_.emplace(key);
  transform(stream, secret_.get(), s, 1);
  draw(stream, first_noise_.get(), 0);
}

void Masker::run(const Stream& stream, uint32_t* out, const uint32_t* row, uint64_t index,
                 const int8_t* signs) const {
  require(key_.has_value(), "there is no secret to mask with");
  if (signs) {
    stream.launch(mix_kernel, Grid::over(n_, m_), noise_.get(), first_noise_.get(), signs, n_);
  } else {
    draw(stream, noise_.get(), index);
  }
  transform(stream, residues_.get(), row, m_);
  ntt_.inverse(stream, residues_.get(), m_ * primes_, primes_, scales_.get(), secret_.get(),
               primes_);
  joiner_.join(stream, out, m_, {residues_.get(), primes_ * n_, 1, noise_.get()});
}

}  // namespace abebench::cuda
