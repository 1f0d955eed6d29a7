// The two heavy steps of key-homomorphic encryption, for whichever processor does them. All
// machines give the same results, bit for bit. A machine serves one caller at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "abebench/core/hash.h"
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

class RowMachine {
 public:
  // A row where the machine works on it. The machine must outlive it, and no other may be given it.
  struct Held {
    virtual ~Held() = default;
  };
  using Slot = std::shared_ptr<const Held>;

  // factor right Psi, plus the addends. Every factor is from -2 to 2.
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

  // One or two sums that share Psi, the matrix of digits with G Psi = -left. Each digit polynomial
  // is transformed once, for all the limbs of both.
  virtual std::vector<Slot> multiply(const Slot& left, std::span<const Sum> sums) = 0;

  // Sets the secret and the key of the noise for the calls of mask that follow.
  virtual void use_secret(const Coeffs& s, const Digest& key) = 0;
  // row s + e. With no signs, e[j] is drawn from Rng(key, index m + j). With m^2 signs of 1 or -1,
  // e[j] is the sum over h of signs[j m + h] times what index 0 gives as e[h].
  virtual Slot mask(const Slot& row, uint64_t index, std::span<const int8_t> signs) = 0;

  // A machine may return before its work is done. This waits, and gives the time that its own
  // processor has computed since the last call; zero if that is the caller's.
  virtual double finish_ns() { return 0; }

 private:
  RowShape shape_;
};

}  // namespace abebench
