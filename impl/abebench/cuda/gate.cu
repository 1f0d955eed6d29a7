// In each slot, a gate is one product of matrices: columns by digits, times digits by limbs. One
// kernel transforms the digits, and another keeps a tile of that product in registers.
#include "abebench/cuda/gate.cuh"
#include "abebench/ring/twiddles.h"

namespace abebench::cuda {
namespace {

// A thread's tile has this many columns and this many limbs.
constexpr unsigned kTile = 4;
// This bounds the memory for the digits' spectra, and has room for the KP-ABE paper's widest row.
constexpr size_t kMostColumns = 144;
constexpr int kLeastLimbBits = 8;

constexpr size_t whole_tiles(size_t count) { return parts_of(count, kTile) * kTile; }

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

// Where spectrum_kernel puts the spectrum of an element's digit.
struct Placing {
  Spectra spectra;
  unsigned first, per_element, per_digit;
};

// A block transforms digit x of element y. With kCut, it takes piece y % 2 of a digit of element
// y / 2: the signed low `cut` bits, or the rest.
template <bool kCut>
__global__ void __launch_bounds__(kThreads, 3)
    spectrum_kernel(Placing out, const uint32_t* __restrict__ recoded, Tree tree, const Recoding r,
                    int cut) {
  const DigitReader digit(recoded, blockIdx.y >> kCut, 2 * Octet::kSize * tree.octets, r,
                          blockIdx.x);
  const unsigned row = out.first + blockIdx.y * out.per_element + blockIdx.x * out.per_digit;
  tree.forward(out.spectra, row, [&](unsigned i) -> double {
    const int32_t whole = digit[i];
    if (!kCut) return whole;
    const int32_t high = (whole + (1 << (cut - 1))) >> cut;
    return blockIdx.y % 2 ? high : whole - high * (1 << cut);
  });
}

// sums[c][l] = the sum over h of digits[h][c] limbs[h][l]. A warp takes one run of slots. The warps
// of a block take neighbouring tiles, and so share most of what they read.
__global__ void __launch_bounds__(kThreads, 2)
    product_kernel(Spectra sums, Spectra digits, Spectra limbs, unsigned slots, unsigned count,
                   unsigned column_count, unsigned limb_count) {
  const unsigned tile = (blockIdx.x * blockDim.x + threadIdx.x) / kWarp,
                 across = limb_count / kTile;
  const unsigned column = tile / across * kTile, limb = tile % across * kTile;
  const unsigned slot = blockIdx.y * kWarp + threadIdx.x % kWarp;
  if (column >= column_count || slot >= slots) return;
  const Complex *a = digits.at(column, slot), *b = limbs.at(limb, slot);
  Complex sum[kTile][kTile] = {};
#pragma unroll 1
  for (unsigned h = 0; h < count; ++h, a += column_count * kWarp, b += limb_count * kWarp) {
#pragma unroll
    for (unsigned i = 0; i < kTile * kTile; ++i) {
      const Complex x = a[i / kTile * kWarp], y = b[i % kTile * kWarp];
      Complex& s = sum[i / kTile][i % kTile];
      s = {fma(-x.im, y.im, fma(x.re, y.re, s.re)), fma(x.im, y.re, fma(x.re, y.im, s.im))};
    }
  }
#pragma unroll
  for (unsigned i = 0; i < kTile * kTile; ++i)
    *sums.at((column + i / kTile) * limb_count + limb + i % kTile, slot) =
        sum[i / kTile][i % kTile];
}

// A block takes limb x of column y back to integers, as out[column][operand][piece][limb].
__global__ void __launch_bounds__(kThreads, 3)
    rounding_kernel(uint64_t* out, Spectra sums, Tree tree, unsigned limb_count, unsigned each,
                    unsigned pieces) {
  const unsigned n = 2 * Octet::kSize * tree.octets, operand = blockIdx.x / each;
  const size_t sum = blockIdx.y / pieces * (gridDim.x / each) + operand;
  out += ((sum * pieces + blockIdx.y % pieces) * each + blockIdx.x % each) * n;
  const double scale = 2.0 / n;
  tree.inverse(sums, blockIdx.y * limb_count + blockIdx.x,
               [&](unsigned i, double x) { out[i] = llrint(x * scale); });
}

// The widest limbs for which no input can make a sum round wrongly. With u = 2^-53, each of a
// transform's t levels errs by at most 5u of its values' norm, and adding `count` complex products
// errs by at most 3u count of the sum of their magnitudes. By the Cauchy-Schwarz inequality, a
// coefficient of the result then errs by at most (15 t + 3 count) u times the sum of |digit|
// |limb|, in Euclidean norms. That must stay below 1/2.
int widest_exact_limb(size_t n, const Recoding& digits, int cut) {
  const double roundings = 15 * std::log2(n / 2) + 3 * digits.count;
  const int digit_bits = cut > 0 ? cut : digits.window - digits.centres;
  const double limb_bits = 52 - std::log2(roundings * n * digits.count) - digit_bits;
  return std::min<int>(std::floor(limb_bits) + 1, kLimbBits);  // A limb is balanced.
}

std::vector<BigInt> limb_weights(const Recoding& limbs, size_t pieces, int cut) {
  std::vector<BigInt> weights;
  for (size_t piece = 0; piece < pieces; ++piece) {
    for (int l = 0; l < limbs.count; ++l)
      weights.push_back(BigInt(1) << (piece * cut + l * limbs.window));
  }
  return weights;
}

std::vector<Complex> tree_factors(size_t n) {
  std::vector<Complex> factors;
  const auto twiddles = complex_twiddles(n);
  for (const auto& w : twiddles.forward) factors.push_back({w.real(), w.imag()});
  return factors;
}

}  // namespace

GateProduct::GateProduct(const RowShape& shape)
    : n_(shape.spec.n()),
      m_(shape.m()),
      digits_(shape.spec.q(), shape.window, shape.digits),
      cut_(widest_exact_limb(n_, digits_, 0) < kLeastLimbBits ? (shape.window + 1) / 2 : 0),
      pieces_(cut_ > 0 ? 2 : 1),
      batch_(std::min(m_, kMostColumns / pieces_)),
      limbs_(shape.spec.q(), widest_exact_limb(n_, digits_, cut_), Digits::balanced),
      joiner_(shape.spec, limb_weights(limbs_, pieces_, cut_)),
      factors_(tree_factors(n_)),
      tree_(Tree::of(n_, factors_.get())),
      digit_spectra_(DeviceArray<Complex>::zeros(
          Spectra::size(digits_.count * whole_tiles(batch_ * pieces_), n_))),
      limb_spectra_(DeviceArray<Complex>::zeros(
          Spectra::size(digits_.count * whole_tiles(kMaxOperands * limbs_.count), n_))),
      sum_spectra_(Spectra::size(
          whole_tiles(batch_ * pieces_) * whole_tiles(kMaxOperands * limbs_.count), n_)),
      sums_(m_ * kMaxOperands * pieces_ * limbs_.count * n_),
      recoded_(m_ * 2 * std::max(digits_.recoded_planes, limbs_.recoded_planes) * n_) {}

void GateProduct::run(const Stream& stream, const uint32_t* left,
                      std::span<const Operand> operands) const {
  const unsigned count = digits_.count, each = limbs_.count, used = operands.size() * each;
  const unsigned limb_count = whole_tiles(used);
  const Spectra limbs{limb_spectra_.get(), count * limb_count};
  for (unsigned r = 0; r < operands.size(); ++r) {
    stream.launch(recode_kernel, Grid::over(n_, count), recoded_.get(), operands[r].right, n_,
                  limbs_);
    stream.launch(spectrum_kernel<false>, tree_.grid(each, count),
                  Placing{limbs, r * each, limb_count, 1}, recoded_.get(), tree_, limbs_, 0);
  }

  stream.launch(recode_kernel, Grid::over(n_, m_), recoded_.get(), left, n_, digits_);
  const size_t sum_words = pieces_ * each * n_, column_words = operands.size() * sum_words;
  for (size_t first = 0; first < m_; first += batch_) {
    const unsigned columns = std::min(batch_, m_ - first) * pieces_, padded = whole_tiles(columns);
    const Spectra digits{digit_spectra_.get(), count * padded};
    const Spectra sums{sum_spectra_.get(), padded * limb_count};
    stream.launch(cut_ > 0 ? spectrum_kernel<true> : spectrum_kernel<false>,
                  tree_.grid(count, columns), Placing{digits, 0, 1, padded},
                  recoded_.get() + first * 2 * digits_.recoded_planes * n_, tree_, digits_, cut_);
    const size_t warps = padded / kTile * limb_count / kTile;
    const Grid tiles{parts_of(warps, kThreads / kWarp), parts_of(n_ / 2, kWarp), kThreads, 0};
    stream.launch(product_kernel, tiles, sums, digits, limbs, n_ / 2, count, padded, limb_count);
    stream.launch(rounding_kernel, tree_.grid(used, columns), sums_.get() + first * column_words,
                  sums, tree_, limb_count, each, pieces_);
  }

  for (size_t r = 0; r < operands.size(); ++r) {
    Joiner::Terms terms = operands[r].terms;
    terms.residues = sums_.get() + r * sum_words;
    terms.stride = column_words;
    terms.factor = -terms.factor;  // A Recoding gives the limbs of -right.
    joiner_.join(stream, operands[r].out, m_, terms);
  }
}

}  // namespace abebench::cuda
