// The CPU's machine goes through floating point. Here it is held to exact arithmetic in the ring.
#include "abebench/rows/cpu/machine.h"
#include "abebench/sampling/gaussian.h"
#include "driver/checks/hard_rows.h"
#include "support.h"

namespace abebench {
namespace {

class MachineTest : public OnEachBackend {
 protected:
  Rng rng = Rng::from_seed("machine");
};
ON_EACH_BACKEND(MachineTest);

// Digit by digit, as Algorithm 6 does it.
std::vector<SmallPoly> digits_of_minus(const Coeffs& a, const RowShape& shape) {
  const BigInt& q = shape.spec.q();
  const int64_t base = int64_t{1} << shape.window;
  std::vector<SmallPoly> digits(shape.m() - 2, SmallPoly(a.n()));
  for (size_t i = 0; i < a.n(); ++i) {
    if (i > 0 && a[i] == a[i - 1]) {
      for (SmallPoly& digit : digits) digit[i] = digit[i - 1];
      continue;
    }
    BigInt y = (q - a[i]) % q;
    const int sign = shape.digits == Digits::balanced && y > q / 2 ? -1 : 1;
    if (sign < 0) y = q - y;
    for (SmallPoly& digit : digits) {
      int64_t z = y.word(0, shape.window);
      if (shape.digits == Digits::balanced && (base == 2 ? y.word(0, 2) == 3 : z > base / 2))
        z -= base;
      digit[i] = sign * z;
      y = (y - z) >> shape.window;
    }
    EXPECT_EQ(y, 0);
  }
  return digits;
}

// Checks the first column and the last.
void expect_exact(const RowShape& shape, Backend backend, const SharedRow& left,
                  const SharedRow& right) {
  const Ring ring(shape.spec, backend);
  const auto machine = cpu_machine(shape, backend, 1 + shape.window % 3);
  const auto l = machine->hold(left), r = machine->hold(right);
  const std::vector<RowMachine::Sum> sums = {{-2, r, {{1, l}, {-1, r}}}, {1, l, {}}};
  const auto out = machine->multiply(l, sums);
  for (const size_t c : {size_t{0}, shape.m() - 1}) {
    const auto psi = ring.elements(digits_of_minus((*left)[c], shape));
    const auto times_psi = [&](const PlainRow& row) {
      Poly sum = ring.constant(0);
      for (size_t h = 0; h < psi.size(); ++h) sum.add_product(psi[h], ring.element(row[h]));
      return sum;
    };
    const Poly first = times_psi(*right) * ring.constant(-2) + ring.element((*left)[c]) -
                       ring.element((*right)[c]);
    ASSERT_TRUE((*machine->fetch(out[0]))[c] == ring.coefficients(first))
        << "k=" << ring.k() << " window " << shape.window;
    ASSERT_TRUE((*machine->fetch(out[1]))[c] == ring.coefficients(times_psi(*left)));
  }
}

TEST_P(MachineTest, ProductsAreExactForEveryKindOfModulusAndDigit) {
  std::vector<RingSpec> specs = {widest_spec(16), RingSpec::with_bits(128, 61),
                                 RingSpec::with_bits(32, 121)};
  for (const int k : {20, 30, 36, 60, 90})
    specs.emplace_back(16, std::vector{*greatest_prime(16, k)});
  for (const RingSpec& spec : specs) {
    for (const int window : {1, 2, 5, 13, 30}) {
      if (window >= spec.k() || (spec.k() > 200 && window == 1)) continue;
      for (const Digits digits : {Digits::balanced, Digits::plain}) {
        const RowShape shape{spec, window, digits, 4};
        expect_exact(shape, GetParam(), random_row(shape, rng), random_row(shape, rng));
      }
    }
  }
}

// Every digit and every limb at its largest and of one sign, which the usual limbs cannot hold.
TEST_P(MachineTest, ProductsAreExactForTheWorstInputs) {
  const RingSpec spec(2048, {*greatest_prime(2048, 120)});
  for (const Digits digits : {Digits::balanced, Digits::plain}) {
    const RowShape shape{spec, 20, digits, 4};
    BigInt halves;
    for (int h = 0; h < 6; ++h) halves = (halves << 20) + (1 << 19) - 1;
    expect_exact(shape, GetParam(), constant_row(shape, digits == Digits::plain ? 1 : halves),
                 constant_row(shape, spec.q() / 7));
  }
}

TEST_P(MachineTest, MaskingIsTheProductPlusTheNoiseOfItsStream) {
  for (const RingSpec& spec :
       {RingSpec::with_bits(16, 18), RingSpec::with_bits(1024, 132), widest_spec(32)}) {
    const RowShape shape{spec, spec.n() == 32 ? 1 : 12, Digits::balanced, 17};
    const Ring ring(spec, GetParam());
    const size_t m = shape.m();
    const auto machine = cpu_machine(shape, GetParam(), 2);
    const SharedRow row = random_row(shape, rng);
    const Digest key = hash("test", "noise");
    const Gaussian errors(17);
    const auto noise = [&](uint64_t index) {
      Rng stream(key, index);
      return ring.element(errors.sample(ring.n(), stream));
    };
    std::vector<int8_t> signs;
    for (const int64_t bit : sample_below(m * m, 2, rng)) signs.push_back(2 * bit - 1);

    machine->use_secret((*row)[0], key);
    const SharedRow fresh = machine->fetch(machine->mask(machine->hold(row), 5, {}));
    const SharedRow mixed = machine->fetch(machine->mask(machine->hold(row), 5, signs));
    for (const size_t j : {size_t{0}, m - 1}) {
      Poly expected = ring.element((*row)[j]) * ring.element((*row)[0]);
      EXPECT_TRUE((*fresh)[j] == ring.coefficients(expected + noise(5 * m + j)));
      for (size_t h = 0; h < m; ++h) expected += noise(h) * ring.constant(signs[j * m + h]);
      EXPECT_TRUE((*mixed)[j] == ring.coefficients(expected));
    }
  }
}

TEST_P(MachineTest, ASecretOfAnotherRingIsRefused) {
  const RowShape shape{RingSpec::with_bits(64, 40), 8, Digits::balanced, 4};
  const auto machine = cpu_machine(shape, GetParam());
  EXPECT_THROW(machine->use_secret(Coeffs(32, 40), {}), InvalidArgument);
  EXPECT_THROW(machine->use_secret(Coeffs(64, 20), {}), InvalidArgument);
}

// The sizes of the largest published row and of the widest solved base, where the sums are longest.
TEST(MachineStatistics, ProductsAreExactAtTheLargestSizes) {
  Rng rng = Rng::from_seed("large");
  for (const RowShape& shape : {RowShape{RingSpec::with_bits(4096, 132), 1, Digits::balanced, 4},
                                RowShape{widest_spec(16384), 18, Digits::balanced, 4}}) {
    expect_exact(shape, best_backend(), random_row(shape, rng), random_row(shape, rng));
  }
}

}  // namespace
}  // namespace abebench
