#include <cmath>

#include "abebench/cuda/join.cuh"

namespace abebench::cuda {
namespace {

constexpr int kHalfBits = 31;
// With one plane to spare for the sign, this many hold every modulus of the KP-ABE paper.
constexpr size_t kFewPlanes = 6;

// A sum modulo q in two's complement, kept within about q/2 of zero. Loops over all kPlanes,
// however few q has, unroll into registers.
template <int kPlanes>
struct Accumulator {
  // In: |factor| <= 2^32.
  __device__ void add(int64_t factor, const Weight& weight, const Limbs& q) {
    ratio += factor * weight.ratio;
    const int64_t multiple = llrint(ratio);
    ratio -= multiple;
    int64_t carry = 0;
#pragma unroll
    for (int j = 0; j < kPlanes; ++j, carry >>= kLimbBits) {
      carry += limbs[j] + (factor * weight.limbs[j] - multiple * q.limbs[j]);
      limbs[j] = carry & kLimbMask;
    }
  }

  uint32_t limbs[kPlanes] = {};
  double ratio = 0;
};

struct Modulus {
  Limbs q;
  double inverse;
  unsigned n, planes;
};

template <int kPlanes>
__global__ void join_kernel(uint32_t* out, Joiner::Terms terms, Modulus modulus,
                            const Weight* weights, unsigned count, const Prime* primes) {
  const unsigned n = modulus.n, i = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t element = blockIdx.y, at = element * modulus.planes * n + i;
  Accumulator<kPlanes> sum;
  double wraps = 0;
#pragma unroll 1
  for (unsigned l = 0; l < count; ++l) {
    int64_t centred = terms.residues[element * terms.stride + l * n + i];
    if (primes) {
      const int64_t p = primes[l].p;
      centred -= centred > p / 2 ? p : 0;
      wraps += static_cast<double>(centred) / p;
    }
    sum.add(terms.factor * (centred & INT32_MAX), weights[2 + 2 * l], modulus.q);
    sum.add(terms.factor * (centred >> kHalfBits), weights[3 + 2 * l], modulus.q);
  }
  if (primes) sum.add(-terms.factor * llrint(wraps), weights[1], modulus.q);
  if (terms.noise) sum.add(terms.noise[element * n + i], weights[0], modulus.q);

#pragma unroll
  for (unsigned a = 0; a < RowMachine::Sum::kMaxAddends; ++a) {
    if (!terms.addends[a]) continue;
    Weight addend{};
#pragma unroll
    for (unsigned j = kPlanes; j-- > 0;) {
      if (j < modulus.planes) addend.limbs[j] = terms.addends[a][at + j * n];
      addend.ratio = addend.ratio * (1 << kLimbBits) + addend.limbs[j] * modulus.inverse;
    }
    sum.add(terms.addend_factors[a], addend, modulus.q);
  }

  const uint32_t negative = -(sum.limbs[kPlanes - 1] >> (kLimbBits - 1));
  uint32_t carry = 0;
#pragma unroll
  for (unsigned j = 0; j < kPlanes; ++j, carry >>= kLimbBits) {
    carry += sum.limbs[j] + (modulus.q.limbs[j] & negative);
    if (j < modulus.planes) out[at + j * n] = carry & kLimbMask;
  }
}

std::vector<Weight> tabulate(const BigInt& q, const std::vector<BigInt>& weights,
                             const BigInt& product) {
  std::vector<Weight> table;
  const auto add = [&](const BigInt& value) {
    Weight& weight = table.emplace_back();
    std::ranges::copy(Limbs(value % q).limbs, weight.limbs);
    weight.ratio = (value % q).to_double() / q.to_double();
  };
  add(1);
  add(product);
  for (const BigInt& weight : weights) {
    add(weight);
    add(weight << kHalfBits);
  }
  return table;
}

}  // namespace

Joiner::Joiner(const RingSpec& spec, const std::vector<BigInt>& weights, const Prime* primes,
               const BigInt& product)
    : n_(spec.n()),
      planes_(limbs_for(spec.k())),
      count_(weights.size()),
      primes_(primes),
      q_(spec.q()),
      q_inverse_(1 / spec.q().to_double()),
      weights_(tabulate(spec.q(), weights, product)) {}

void Joiner::join(const Stream& stream, uint32_t* out, size_t elements, const Terms& terms) const {
  const Modulus modulus{q_, q_inverse_, static_cast<unsigned>(n_), static_cast<unsigned>(planes_)};
  stream.launch(planes_ < kFewPlanes ? join_kernel<kFewPlanes> : join_kernel<Limbs::kCapacity>,
                Grid::over(n_, elements), out, terms, modulus, weights_.get(), count_, primes_);
}

}  // namespace abebench::cuda
