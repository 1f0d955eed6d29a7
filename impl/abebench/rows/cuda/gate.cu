#include <cmath>

#include "abebench/ring/twiddles.h"
#include "abebench/rows/cuda/gate.cuh"

namespace abebench::cuda {
namespace {

// A block makes this many slots of this many digits' transforms at a time: 32 KB of shared memory.
constexpr unsigned kTileSlots = 1024, kTileDigits = 4;

// A thread takes one coefficient through the planes, as rows/digits.h describes.
__global__ void recode_kernel(uint32_t* out, const uint32_t* in, unsigned n, const Recoding r) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  in += size_t{blockIdx.y} * r.planes * n + i;
  out += size_t{blockIdx.y} * 2 * r.recoded_planes * n + i;
  int32_t flips = 0, borrow = 0;
  for (int j = 0; j < r.planes; ++j) {
    flips = static_cast<int32_t>((r.centres ? r.half_q.limbs[j] : 0) - in[j * n] + flips) >> 31;
  }
  uint32_t y = 0, carry = 0;
  for (int j = 0; j <= r.recoded_planes; ++j) {
    if (j < r.planes) borrow += (r.q.limbs[j] & flips) + (in[j * n] ^ flips) - flips;
    const uint32_t next = borrow & kLimbMask;
    borrow >>= kLimbBits;
    if (j > 0) {
      const uint32_t pad = r.halves ? y >> 1 | (next & 1) << (kLimbBits - 1) : r.pad.limbs[j - 1];
      carry += y + pad;
      out[(j - 1) * n] = flips ? carry & kLimbMask : pad;
      out[(r.recoded_planes + j - 1) * n] = flips ? pad : carry & kLimbMask;
      carry >>= kLimbBits;
    }
    y = next;
  }
}

// Reads digit h of one recoded element.
class DigitReader {
 public:
  __device__ DigitReader(const uint32_t* recoded, size_t element, unsigned n, const Recoding& r,
                         int h)
      : plus_(recoded + (element * 2 * r.recoded_planes + h * r.window / kLimbBits) * n),
        minus_(r.recoded_planes * n),
        shift_(h * r.window % kLimbBits),
        next_(shift_ + r.window > kLimbBits ? n : 0),
        mask_((1u << r.window) - 1) {}

  __device__ int32_t operator[](unsigned i) const {
    return window(plus_ + i) - window(plus_ + minus_ + i);
  }

 private:
  __device__ int32_t window(const uint32_t* at) const {
    return (at[0] >> shift_ | (next_ ? at[next_] << (kLimbBits - shift_) : 0)) & mask_;
  }

  const uint32_t* plus_;
  unsigned minus_, shift_, next_, mask_;
};

// out[element][l] = limb l, as a residue. Elements are `stride` words apart.
__global__ void split_kernel(uint64_t* out, size_t stride, const uint32_t* recoded, unsigned n,
                             const Recoding limbs, const Prime* prime) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int l = 0; l < limbs.count; ++l) {
    const int64_t limb = DigitReader(recoded, blockIdx.y, n, limbs, l)[i];
    out[blockIdx.y * stride + l * n + i] = limb < 0 ? limb + prime->p : limb;
  }
}

// sums[column][l] = the sum over h of the transform of the column's digit h, times spectra[h][l].
//
// The digits never reach device memory. A block computes one tile of slots: the transform of the
// digit polynomial modulo x^tile - zeta, for that tile's root of unity zeta. `folds` holds the
// powers of each zeta, which that reduction needs.
__global__ void digit_product_kernel(uint64_t* sums, const uint32_t* recoded,
                                     const uint64_t* spectra, unsigned n, unsigned limbs,
                                     const Recoding digits, const Prime* primes,
                                     const uint64_t* folds) {
  const Prime prime = *primes;
  const unsigned tiles = gridDim.x, tile = n / tiles;
  folds += blockIdx.x * tiles;
  spectra += blockIdx.x * tile;
  sums += size_t{blockIdx.y} * limbs * n + blockIdx.x * tile;
  for (unsigned first = 0; first < static_cast<unsigned>(digits.count); first += kTileDigits) {
    const unsigned count = digits.count - first < kTileDigits ? digits.count - first : kTileDigits;
    for (unsigned h = 0; h < count; ++h) {
      const DigitReader digit(recoded, blockIdx.y, n, digits, first + h);
      for (unsigned i = threadIdx.x; i < tile; i += blockDim.x) {
        Wide folded = 0;
        for (unsigned t = 0; t < tiles; ++t) {
          const int32_t d = digit[t * tile + i];
          folded +=
              Wide{d < 0 ? prime.p - folds[t] : folds[t]} * static_cast<uint32_t>(d < 0 ? -d : d);
        }
        shared_words[h * tile + i] = prime.reduce(folded);
      }
    }
    forward_levels(shared_words, tile, count, tiles + blockIdx.x, prime);
    // A thread reads the very words that it writes next, so the loop needs no barrier at its end.
    for (unsigned i = threadIdx.x; i < tile; i += blockDim.x) {
      for (unsigned l = 0; l < limbs; ++l) {
        Wide sum = 0;
        for (unsigned h = 0; h < count; ++h) {
          sum +=
              Wide{shared_words[h * tile + i]} * spectra[(size_t{first + h} * limbs + l) * n + i];
        }
        sums[l * n + i] =
            Prime::fold(prime.reduce(sum) + (first > 0 ? sums[l * n + i] : 0), prime.p);
      }
    }
  }
}

Recoding exact_limbs(const RingSpec& spec, const Recoding& digits, const BigInt& prime) {
  const BigInt largest_sum = BigInt(spec.n() * digits.count) << (digits.window - digits.centres);
  const int widest = std::min((prime / largest_sum).bits() - 1, kLimbBits);
  return {spec.q(), widest, Digits::balanced};
}

std::vector<BigInt> limb_weights(const Recoding& limbs) {
  std::vector<BigInt> weights;
  for (int l = 0; l < limbs.count; ++l) weights.push_back(BigInt(1) << l * limbs.window);
  return weights;
}

// The powers of each tile's zeta, times 2^64 because Prime::reduce divides by that.
std::vector<uint64_t> fold_factors(size_t tiles, size_t n, const BigInt& prime) {
  const std::vector<BigInt> factors = prime_twiddles(n, prime).forward;
  std::vector<uint64_t> folds;
  for (size_t node = tiles; node < 2 * tiles; ++node) {
    const BigInt zeta = node % 2 == 0 ? factors[node / 2] : prime - factors[node / 2];
    for (size_t t = 0; t < tiles; ++t)
      folds.push_back(((zeta.pow_mod(t, prime) << 64) % prime).word());
  }
  return folds;
}

}  // namespace

GateProduct::GateProduct(const RowShape& shape, const Ntt& ntt, const BigInt& prime)
    : ntt_(ntt),
      n_(shape.spec.n()),
      m_(shape.m()),
      tile_(std::min<size_t>(n_, kTileSlots)),
      digits_(shape.spec.q(), shape.window, shape.digits),
      limbs_(exact_limbs(shape.spec, digits_, prime)),
      joiner_(shape.spec, limb_weights(limbs_), 1, prime),
      scale_(std::vector{Factor::of((BigInt(n_).inverse_mod(prime) << 64) % prime, prime)}),
      folds_(fold_factors(n_ / tile_, n_, prime)),
      spectra_(digits_.count * kMaxOperands * limbs_.count * n_),
      sums_(m_ * kMaxOperands * limbs_.count * n_),
      recoded_(m_ * 2 * std::max(digits_.recoded_planes, limbs_.recoded_planes) * n_) {}

void GateProduct::run(const Stream& stream, const uint32_t* left,
                      std::span<const Operand> operands) const {
  const size_t limbs = operands.size() * limbs_.count, operand_words = limbs_.count * n_;
  const Grid per_digit = Grid::over(n_, digits_.count);
  for (size_t r = 0; r < operands.size(); ++r) {
    stream.launch(recode_kernel, per_digit, recoded_.get(), operands[r].right, n_, limbs_);
    stream.launch(split_kernel, per_digit, spectra_.get() + r * operand_words, limbs * n_,
                  recoded_.get(), n_, limbs_, ntt_.primes());
  }
  ntt_.forward(stream, spectra_.get(), digits_.count * limbs, 1);

  stream.launch(recode_kernel, Grid::over(n_, m_), recoded_.get(), left, n_, digits_);
  const Grid tiles{n_ / tile_, m_, std::min<size_t>(tile_, kThreads),
                   kTileDigits * tile_ * sizeof(uint64_t)};
  stream.launch(digit_product_kernel, tiles, sums_.get(), recoded_.get(), spectra_.get(), n_, limbs,
                digits_, ntt_.primes(), folds_.get());
  ntt_.inverse(stream, sums_.get(), m_ * limbs, 1, scale_.get());

  for (size_t r = 0; r < operands.size(); ++r) {
    Joiner::Terms terms = operands[r].terms;
    terms.residues = sums_.get() + r * operand_words;
    terms.stride = limbs * n_;
    terms.factor = -terms.factor;  // A Recoding gives the limbs of -right.
    joiner_.join(stream, operands[r].out, m_, terms, ntt_);
  }
}

}  // namespace abebench::cuda
