// Each step is a loop of a pipeline, and follows only the loops that make the rows it reads. So
// while the last columns of one gate are computed, other threads expand and transform the next
// gates' rows.
#include "abebench/rows/cpu/machine.h"

#include <cmath>
#include <deque>

#include "abebench/core/error.h"
#include "abebench/rows/cpu/product.h"
#include "abebench/sampling/gaussian.h"

namespace abebench {
namespace cpu {
namespace {

using Ticket = Pipeline::Ticket;

// The sum of the m elements of `first`, each with its sign. It adds in 16 bits, which hold the sum
// of any kRun errors. All m take at most two such runs.
SmallPoly mixed_noise(std::span<const int16_t> first, std::span<const int8_t> signs) {
  constexpr size_t kRun = 200;
  const size_t m = signs.size(), n = first.size() / m;
  SmallPoly noise(n, 0);
  for (size_t start = 0; start < m; start += kRun) {
    SecretVector<int16_t> sum(n);
    for (size_t h = start; h < std::min(m, start + kRun); ++h) {
      const int16_t *e = &first[h * n], sign = signs[h];
      for (size_t i = 0; i < n; ++i) sum[i] += sign * e[i];
    }
    for (size_t i = 0; i < n; ++i) noise[i] += sum[i];
  }
  return noise;
}

class CpuMachine final : public RowMachine {
 public:
  CpuMachine(RowShape shape, Backend backend, size_t threads)
      : RowMachine(std::move(shape)),
        spec_(this->shape().spec),
        n_(spec_.n()),
        m_(this->shape().m()),
        kernels_(ABEBENCH_KERNEL(backend, row_kernels)(n_)),
        gadget_(spec_.q(), this->shape().window, this->shape().digits),
        halves_(spec_.q(), (kSumBits + 2 - std::log2(n_) / 2) / 2, Digits::balanced),
        errors_(this->shape().sigma, backend),
        spaces_(threads),
        pipeline_(threads) {}

  Slot hold(SharedRow row) override {
    shape().require_fits(*row);
    return std::make_shared<const Row>(std::move(row), nullptr);
  }

  SharedRow fetch(const Slot& slot) override {
    pipeline_.wait(row_of(slot).made);
    return row_of(slot).plain;
  }

  Slot expand(const Digest& seed, uint64_t index, bool plus_gadget) override {
    const auto row = new_row();
    const auto draw = [=, this](Part elements, Workspace&) {
      for (size_t j = elements.first; j < elements.first + elements.size; ++j)
        (*row)[j] = seeded_element(shape(), seed, index, j, plus_gadget);
    };
    return std::make_shared<const Row>(row, share(m_, gadget_.planes, {}, draw));
  }

  std::vector<Slot> multiply(const Slot& left, std::span<const Sum> sums) override {
    require_valid(sums);
    std::vector<Operand> operands;
    std::vector<Ticket> rights, others;
    for (const Sum& sum : sums) {
      operands.push_back({sum.factor, row_of(sum.right).plain, {}, new_row()});
      rights.push_back(row_of(sum.right).made);
      for (const auto& [factor, row] : sum.addends) {
        operands.back().addends.emplace_back(factor, row_of(row).plain);
        others.push_back(row_of(row).made);
      }
    }
    return run(row_of(left), gadget_, operands, {}, rights, std::move(others));
  }

  // Masking reuses the gate's product: row * s = -(the digits of -row) . (s, 2^w s, 2^2w s, ...),
  // for the window w of halves_. This computes those multiples of s.
  void use_secret(const Coeffs& s, const Digest& key) override {
    require_valid(s);
    PlainRow powers = {s};
    // Each multiple is cut into 15-bit limbs, which stay exact in a double when scaled by 2^w.
    constexpr int kWidth = kLimbBits / 2;
    const size_t count = parts_of(s.bits(), kWidth);
    const double scale = 1 << halves_.window;
    RealPoly limbs(count * n_);
    while (std::ssize(powers) < halves_.count) {
      for (size_t l = 0; l < count; ++l) {
        const uint32_t* plane = powers.back().plane(l / 2);
        for (size_t i = 0; i < n_; ++i)
          limbs[l * n_ + i] = scale * ((plane[i] >> l % 2 * kWidth) % (1 << kWidth));
      }
      kernels_->join(powers.emplace_back(n_, s.bits()),
                     {limbs.data(), count, n_, kWidth, 1, {}, nullptr}, halves_.q);
    }
    secret_ = {std::make_shared<const PlainRow>(std::move(powers)), key, nullptr, nullptr};
  }

  Slot mask(const Slot& row, uint64_t index, std::span<const int8_t> signs) override {
    require(secret_.powers != nullptr, "there is no secret to mask with");
    require_valid(signs);
    Product::Noise noise = signs.empty() ? fresh_noise(index) : mixing(signs);
    return run(row_of(row), halves_, {{-1, secret_.powers, {}, new_row()}}, std::move(noise), {},
               {secret_.first_noise_made})[0];
  }

  double finish_ns() override {
    const WorkCount done = pipeline_.finish();
    count_ = {count_.total + done.total, count_.span + done.span};
    for (const Ticket& product : std::exchange(in_flight_, {})) pipeline_.wait(product);
    return 0;
  }

  WorkCount take_count() override {
    finish_ns();
    return std::exchange(count_, {});
  }

 private:
  struct Row final : Held {
    Row(SharedRow plain, Ticket made) : plain(std::move(plain)), made(std::move(made)) {}
    SharedRow plain;
    Ticket made;
  };

  struct Secret {
    SharedRow powers;
    Digest key;
    std::shared_ptr<Buffer<int16_t>> first_noise;
    Ticket first_noise_made;
  };

  static const Row& row_of(const Slot& slot) { return dynamic_cast<const Row&>(*slot); }
  std::shared_ptr<PlainRow> new_row() const { return std::make_shared<PlainRow>(m_, Coeffs(0, 0)); }

  // Cuts a loop into parts of at most a tile, and into at least one for each thread.
  template <class Body>
  Ticket share(size_t count, double cost, std::span<const Ticket> after, Body body) {
    const size_t threads = spaces_.size();
    const size_t parts =
        std::min(count, parts_of(count, Product::kTileColumns * threads) * threads);
    return pipeline_.add(parts, {count * cost, parts_of(count, parts) * cost}, after,
                         [=, this](size_t index, size_t worker) {
                           body(Part(count, parts, index), spaces_[worker]);
                         });
  }

  Product::Noise fresh_noise(uint64_t index) const {
    return [this, index, key = secret_.key](size_t j) {
      Rng stream(key, index * m_ + j);
      return errors_.sample(n_, stream);
    };
  }

  Product::Noise mixing(std::span<const int8_t> signs) {
    if (!secret_.first_noise) {
      const auto first = secret_.first_noise = std::make_shared<Buffer<int16_t>>(m_ * n_);
      const auto draw = [first, noise = fresh_noise(0), n = n_](Part elements, Workspace&) {
        for (size_t j = elements.first; j < elements.first + elements.size; ++j)
          std::ranges::copy(noise(j), first->data() + j * n);
      };
      secret_.first_noise_made = share(m_, 1, {}, draw);
    }
    return [first = secret_.first_noise, all = SecretVector<int8_t>(signs.begin(), signs.end()),
            m = m_](size_t j) { return mixed_noise(*first, std::span(all).subspan(j * m, m)); };
  }

  std::vector<Slot> run(const Row& left, const Recoding& digits,
                        const std::vector<Operand>& operands, Product::Noise noise,
                        std::span<const Ticket> rights, std::vector<Ticket> others) {
    // Enough products to have several columns ready for each thread, and no more, to save memory.
    while (in_flight_.size() > 2 + 8 * spaces_.size() / m_) {
      const Ticket oldest = std::move(in_flight_.front());
      in_flight_.pop_front();
      pipeline_.wait(oldest);
    }
    const auto product = std::make_shared<Product>(spec_, *kernels_, digits, pool_, left.plain,
                                                   operands, std::move(noise));
    others.push_back(left.made);
    others.push_back(share(digits.count, product->element_cost(), rights,
                           [product](Part elements, Workspace& space) {
                             product->transform_operands(elements, space);
                           }));
    in_flight_.push_back(
        share(m_, product->column_cost(), others,
              [product](Part columns, Workspace& space) { product->compute(columns, space); }));
    std::vector<Slot> slots;
    for (const Operand& operand : operands)
      slots.push_back(std::make_shared<const Row>(operand.out, in_flight_.back()));
    return slots;
  }

  const RingSpec& spec_;
  size_t n_, m_;
  std::unique_ptr<RowKernels> kernels_;
  Recoding gadget_, halves_;  // For gates; and for masking, with about kSumBits / 2 bits a digit.
  Gaussian errors_;
  std::vector<Workspace> spaces_;
  SpectraPool pool_;
  Secret secret_{};
  std::deque<Ticket> in_flight_;
  WorkCount count_;
  Pipeline pipeline_;  // Last, so that its threads stop first.
};

}  // namespace
}  // namespace cpu

std::unique_ptr<RowMachine> cpu_machine(RowShape shape, Backend backend, size_t threads) {
  return std::make_unique<cpu::CpuMachine>(std::move(shape), backend, std::max<size_t>(threads, 1));
}

}  // namespace abebench
