// A row machine does the two costly steps of the KP-ABE paper's scheme, on a CPU or a GPU: masking
// a row of ring elements for encryption, and multiplying rows by a matrix of digits for a gate.
// All machines give the same results, bit for bit. A machine serves one caller at a time. It may
// return before its work is done, and then a later call throws what that work throws.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "abebench/core/hash.h"
#include "abebench/core/pipeline.h"
#include "abebench/ring/modulus.h"
#include "abebench/rows/digits.h"

namespace abebench {

// m elements as their coefficients, in [0, q).
using PlainRow = std::vector<Coeffs>;
using SharedRow = std::shared_ptr<const PlainRow>;

// What a machine is made for. A row has two elements more than the gadget has digits.
struct RowShape {
  size_t m() const { return (spec.k() + window - 1) / window + 2; }
  // Throws InvalidArgument unless the row has m elements of n coefficients of k bits.
  void require_fits(const PlainRow& row) const;
  bool operator==(const RowShape& other) const;

  RingSpec spec;
  int window;
  Digits digits;
  double sigma;  // Of the noise: at most Gaussian::kWidestTable.
};

// Element j of the row that a seed and an index stand for. It is uniform, and drawn from
// Rng(seed, index * m + j). With `plus_gadget`, element j of G = (1, b, b^2, ..., 0, 0) is added.
Coeffs seeded_element(const RowShape& shape, const Digest& seed, uint64_t index, size_t j,
                      bool plus_gadget = false);

class RowMachine {
 public:
  // A row in the machine's own memory. It must not outlive the machine, or be given to another.
  struct Held {
    virtual ~Held() = default;
  };
  using Slot = std::shared_ptr<const Held>;

  // The row factor * right * Psi, plus each addend's factor * row. Every factor is from -2 to 2.
  struct Sum {
    static constexpr size_t kMaxAddends = 3;
    struct Addend {
      int factor;
      Slot row;
    };
    int factor;
    Slot right;
    std::vector<Addend> addends;
  };

  explicit RowMachine(RowShape shape) : shape_(std::move(shape)) {}
  virtual ~RowMachine() = default;

  const RowShape& shape() const { return shape_; }

  virtual Slot hold(SharedRow row) = 0;
  virtual SharedRow fetch(const Slot& slot) = 0;
  // The row of seeded_element(), made where it is needed.
  virtual Slot expand(const Digest& seed, uint64_t index, bool plus_gadget);
  // Whether the machine has memory of its own, with room to keep one more row for later.
  virtual bool has_room() const { return false; }

  // Computes one or two sums with the same Psi: the matrix of digits with G Psi = -left, where G is
  // the gadget row. Each digit polynomial is transformed only once, and serves both sums.
  virtual std::vector<Slot> multiply(const Slot& left, std::span<const Sum> sums) = 0;

  // Sets the secret and the key of the noise for the calls of mask that follow.
  virtual void use_secret(const Coeffs& s, const Digest& key) = 0;
  // Returns row * s + e. If `signs` is empty, e[j] is drawn from Rng(key, index * m + j). Given m^2
  // signs of 1 or -1, e[j] is the sum over h of signs[j m + h] e0[h], where e0 is the e of index 0.
  virtual Slot mask(const Slot& row, uint64_t index, std::span<const int8_t> signs) = 0;

  // Waits for all work, and returns the time that the device has computed since the last call. The
  // CPU's machine returns zero.
  virtual double finish_ns() { return 0; }
  // The work since the last call, in passes over a polynomial: transforms, slot-wise products and
  // planes of coefficients. A device returns zero.
  virtual WorkCount take_count() { return {}; }

 protected:
  // These throw InvalidArgument.
  static void require_valid(std::span<const Sum> sums);
  void require_valid(const Coeffs& secret) const;
  void require_valid(std::span<const int8_t> signs) const;

 private:
  RowShape shape_;
};

}  // namespace abebench
