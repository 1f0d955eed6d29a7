#include "abebench/rows/cpu/machine.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cmath>

#include "abebench/core/error.h"
#include "abebench/core/parallel.h"
#include "abebench/rows/cpu/kernels.h"
#include "abebench/sampling/gaussian.h"

namespace abebench {
namespace {

// log2 of the root mean square that a sum of products may have; machine.h says why.
constexpr double kSumBits = 45.5;
// Work is cut into tiles of this many columns and digits, so that a tile's spectra are still in the
// cache when they are multiplied.
constexpr size_t kTileColumns = 8, kTileDigits = 16;
constexpr size_t kBlock = Blocks::kBlockValues;

size_t parts_of(size_t total, size_t most) { return (total + most - 1) / most; }

// Part `index` of `total` things, cut into `parts` nearly equal ones.
struct Part {
  Part(size_t total, size_t parts, size_t index)
      : first(total * index / parts), size(total * (index + 1) / parts - first) {}
  size_t first, size;
};

// Grows a buffer, which products reuse, to at least `size`. Growing loses its contents.
template <class T>
T* at_least(Buffer<T>& buffer, size_t size) {
  if (buffer.size() < size) {
    buffer = Buffer<T>(size);
    // A spectrum's blocks lie pages apart, so huge pages save many TLB misses. Failure is harmless.
    const uintptr_t page = getpagesize(), start = reinterpret_cast<uintptr_t>(buffer.data());
    madvise(reinterpret_cast<void*>(start / page * page), size * sizeof(T), MADV_HUGEPAGE);
  }
  return buffer.data();
}

// out[r][c] = factor * (the digits of -left[c]) . operands[r].right + the addends' column c +
// noise[c]
struct Task {
  struct Operand {
    int factor;
    const PlainRow* right;
    std::vector<std::pair<int, const PlainRow*>> addends;
  };

  const PlainRow& left;
  const Recoding& digits;
  std::vector<Operand> operands;
  std::span<const SmallPoly> noise;
};

class CpuMachine final : public RowMachine {
 public:
  CpuMachine(RowShape shape, Backend backend, size_t threads)
      : RowMachine(std::move(shape)),
        spec_(this->shape().spec),
        n_(spec_.n()),
        kernels_(ABEBENCH_KERNEL(backend, row_kernels)(n_)),
        gadget_(spec_.q(), this->shape().window, this->shape().digits),
        halves_(spec_.q(), (kSumBits + 2 - std::log2(n_) / 2) / 2, Digits::balanced),
        errors_(this->shape().sigma, backend),
        workers_(std::max<size_t>(threads, 1)) {}

  Slot hold(SharedRow row) override {
    shape().require_fits(*row);
    return std::make_shared<const Row>(std::move(row));
  }
  SharedRow fetch(const Slot& slot) override { return dynamic_cast<const Row&>(*slot).plain; }

  std::vector<Slot> multiply(const Slot& left, std::span<const Sum> sums) override {
    Task task{*fetch(left), gadget_, {}, {}};
    for (const Sum& sum : sums) {
      auto& operand = task.operands.emplace_back(sum.factor, fetch(sum.right).get());
      for (const auto& [factor, row] : sum.addends)
        operand.addends.emplace_back(factor, fetch(row).get());
    }
    return run(task);
  }

  // Masking reuses the gate's product: row * s = -(the digits of -row) . (s, 2^w s, 2^2w s, ...),
  // for the window w of halves_. This computes those multiples of s.
  void use_secret(const Coeffs& s, const Digest& key) override {
    require(s.n() == shape().spec.n() && s.bits() == shape().spec.k(),
            "the secret belongs to other parameters");
    key_ = key;
    first_noise_.clear();
    powers_ = {s};
    // Each multiple is cut into 15-bit limbs, which stay exact in a double when scaled by 2^w.
    constexpr int kWidth = kLimbBits / 2;
    const size_t count = parts_of(s.bits(), kWidth);
    const double scale = 1 << halves_.window;
    RealPoly limbs(count * n_);
    while (std::ssize(powers_) < halves_.count) {
      for (size_t l = 0; l < count; ++l) {
        const uint32_t* plane = powers_.back().plane(l / 2);
        for (size_t i = 0; i < n_; ++i)
          limbs[l * n_ + i] = scale * ((plane[i] >> l % 2 * kWidth) % (1 << kWidth));
      }
      kernels_->join(powers_.emplace_back(n_, s.bits()),
                     {limbs.data(), count, n_, kWidth, 1, {}, nullptr}, halves_.q);
    }
  }

  Slot mask(const Slot& row, uint64_t index, std::span<const int8_t> signs) override {
    require(!powers_.empty(), "there is no secret to mask with");
    const auto noise = signs.empty() ? fresh_noise(index) : mixed_noise(signs);
    return run({*fetch(row), halves_, {{-1, &powers_, {}}}, noise})[0];
  }

 private:
  struct Row final : Held {
    explicit Row(SharedRow row) : plain(std::move(row)) {}
    SharedRow plain;
  };

  struct Worker {
    Buffer<uint32_t> recoded;
    RealPoly digits, sums, scratch;
  };

  std::vector<SmallPoly> fresh_noise(uint64_t index) const {
    std::vector<SmallPoly> noise(shape().m());
    parallel_for(workers_.size(), noise.size(), [&](size_t j, size_t) {
      Rng stream(key_, index * noise.size() + j);
      noise[j] = errors_.sample(n_, stream);
    });
    return noise;
  }

  // Adds in 16 bits, which hold the sum of any kRun errors. All m take at most two such runs.
  std::vector<SmallPoly> mixed_noise(std::span<const int8_t> signs) {
    constexpr size_t kRun = 200;
    const size_t m = shape().m(), n = n_;
    require(signs.size() == m * m, "there must be m^2 signs");
    if (first_noise_.empty()) {
      for (const SmallPoly& e : fresh_noise(0))
        first_noise_.insert(first_noise_.end(), e.begin(), e.end());
    }
    std::vector<SmallPoly> noise(m);
    parallel_for(workers_.size(), m, [&](size_t j, size_t) {
      noise[j] = SmallPoly(n, 0);
      for (size_t first = 0; first < m; first += kRun) {
        std::vector<int16_t> sum(n);
        for (size_t h = first; h < std::min(m, first + kRun); ++h) {
          const int16_t *e = &first_noise_[h * n], sign = signs[j * m + h];
          for (size_t i = 0; i < n; ++i) sum[i] += sign * e[i];
        }
        for (size_t i = 0; i < n; ++i) noise[j][i] += sum[i];
      }
    });
    return noise;
  }

  std::vector<Slot> run(const Task& task) {
    // Balanced digits and limbs each have a deviation of their range over sqrt(12).
    const double digit_bits = task.digits.window - std::log2(task.digits.centres ? 12 : 3) / 2;
    const double room = kSumBits - digit_bits - std::log2(n_ * task.digits.count / 12.0) / 2;
    for (int most = std::min<int>(room, kLimbBits); most >= 2; most = most * 3 / 4) {
      const Recoding limbs(spec_.q(), parts_of(spec_.k(), parts_of(spec_.k(), most)),
                           Digits::balanced);
      std::vector<PlainRow> rows(task.operands.size(), PlainRow(task.left.size(), Coeffs(0, 0)));
      if (!attempt(task, limbs, rows)) continue;
      std::vector<Slot> slots;
      for (PlainRow& row : rows)
        slots.push_back(hold(std::make_shared<const PlainRow>(std::move(row))));
      return slots;
    }
    throw InvalidArgument("these rows cannot be multiplied exactly: is a coefficient past q?");
  }

  bool attempt(const Task& task, const Recoding& limbs, std::vector<PlainRow>& rows) {
    transform_operands(task, limbs);
    const size_t threads = workers_.size(), columns = task.left.size();
    const size_t tiles = std::min(columns, parts_of(columns, kTileColumns * threads) * threads);
    std::atomic<bool> exact = true;
    parallel_for(threads, tiles, [&](size_t tile, size_t worker) {
      const Part part(columns, tiles, tile);
      multiply_tile(task, limbs.count * task.operands.size(), part, workers_[worker]);
      if (!join_tile(task, limbs, part, workers_[worker], rows)) exact = false;
    });
    return exact;
  }

  // Transforms the operands' limbs into limbs_, as [run of digits][block][digit][operand][limb].
  void transform_operands(const Task& task, const Recoding& limbs) {
    const size_t digits = task.digits.count, runs = parts_of(digits, kTileDigits);
    const size_t row = limbs.count * task.operands.size() * kBlock, blocks = kernels_->blocks();
    at_least(limbs_, digits * row * blocks);
    parallel_for(workers_.size(), digits, [&](size_t h, size_t worker) {
      const Part run(digits, runs, ((h + 1) * runs - 1) / digits);
      Blocks out{&limbs_[(run.first * blocks + h - run.first) * row], run.size * row};
      uint32_t* recoded = at_least(workers_[worker].recoded, 2 * limbs.recoded_planes * n_);
      for (const Task::Operand& operand : task.operands) {
        kernels_->recode(recoded, (*operand.right)[h], limbs);
        for (int l = 0; l < limbs.count; ++l, out.data += kBlock) {
          kernels_->transform_digit(out, recoded, limbs, l, at_least(workers_[worker].scratch, n_));
        }
      }
    });
  }

  // Leaves the tile's products in worker.sums, as [block][column][operand][limb].
  void multiply_tile(const Task& task, size_t limbs, Part columns, Worker& worker) const {
    const size_t blocks = kernels_->blocks(), words = 2 * task.digits.recoded_planes * n_;
    uint32_t* recoded = at_least(worker.recoded, columns.size * words);
    double* sums = at_least(worker.sums, blocks * columns.size * limbs * kBlock);
    double* scratch = at_least(worker.scratch, n_);
    for (size_t index = 0, runs = parts_of(task.digits.count, kTileDigits); index < runs; ++index) {
      const Part run(task.digits.count, runs, index);
      const size_t stride = columns.size * run.size * kBlock;
      double* digits = at_least(worker.digits, blocks * stride);
      for (size_t c = 0; c < columns.size; ++c) {
        // With one run, every column can use the same place, which then stays in the cache.
        uint32_t* column = recoded + (runs > 1 ? c * words : 0);
        if (index == 0) kernels_->recode(column, task.left[columns.first + c], task.digits);
        for (size_t h = 0; h < run.size; ++h) {
          kernels_->transform_digit({digits + (c * run.size + h) * kBlock, stride}, column,
                                    task.digits, run.first + h, scratch);
        }
      }
      kernels_->multiply(sums, digits, &limbs_[run.first * blocks * limbs * kBlock],
                         {columns.size, run.size, limbs, index == 0});
    }
  }

  bool join_tile(const Task& task, const Recoding& limbs, Part columns, Worker& worker,
                 std::vector<PlainRow>& rows) const {
    double* scratch = at_least(worker.scratch, limbs.count * n_);
    Blocks sums{worker.sums.data(), columns.size * rows.size() * limbs.count * kBlock};
    for (size_t c = columns.first; c < columns.first + columns.size; ++c) {
      for (size_t r = 0; r < rows.size(); ++r) {
        for (int l = 0; l < limbs.count; ++l, sums.data += kBlock)
          kernels_->untransform(scratch + l * n_, sums);
        std::vector<Joining::Addend> addends;
        for (const auto& [factor, row] : task.operands[r].addends)
          addends.push_back({factor, &(*row)[c]});
        // A Recoding gives the limbs of -right, so the factor is negated.
        const Joining parts{scratch,
                            static_cast<size_t>(limbs.count),
                            n_,
                            limbs.window,
                            -task.operands[r].factor,
                            addends,
                            task.noise.empty() ? nullptr : task.noise[c].data()};
        rows[r][c] = Coeffs(n_, task.left[c].bits());
        if (!kernels_->join(rows[r][c], parts, limbs.q)) return false;
      }
    }
    return true;
  }

  const RingSpec& spec_;
  size_t n_;
  std::unique_ptr<RowKernels> kernels_;
  Recoding gadget_, halves_;  // For gates; and for masking, with about kSumBits / 2 bits a digit.
  Gaussian errors_;
  std::vector<Worker> workers_;
  RealPoly limbs_;

  Digest key_{};
  PlainRow powers_;
  std::vector<int16_t> first_noise_;
};

}  // namespace

std::unique_ptr<RowMachine> cpu_machine(RowShape shape, Backend backend, size_t threads) {
  return std::make_unique<CpuMachine>(std::move(shape), backend, threads);
}

}  // namespace abebench
