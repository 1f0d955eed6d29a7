#include "driver/checks/device_check.h"

#include "abebench/core/envelope.h"
#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "abebench/rows/cpu/machine.h"
#include "abebench/sampling/uniform.h"
#include "driver/checks/hard_rows.h"
#include "driver/timing/report.h"

namespace abebench::driver {
namespace {

class DeviceCheck {
 public:
  void small_sizes() {
    for (const RowShape& shape :
         {RowShape{RingSpec(16, {*greatest_prime(16, 36)}), 1, Digits::balanced, 4.57825},
          RowShape{RingSpec::with_bits(16, 21), 1, Digits::plain, 2},
          RowShape{RingSpec::with_bits(32, 132), 13, Digits::balanced, 17},
          RowShape{widest_spec(16), 30, Digits::plain, 4},       // Its digits are cut in two.
          RowShape{widest_spec(16), 2, Digits::balanced, 4}}) {  // Two batches.
      rows(shape, random_row(shape, rng_), random_row(shape, rng_));
      rows(shape, constant_row(shape, 1), constant_row(shape, shape.spec.q() / 2));
    }
    // Each count of levels in the top pass, and more shared memory than comes without asking.
    for (const size_t n : {128, 256, 512, 8192}) {
      const RowShape shape{RingSpec::with_bits(n, 40), 20, Digits::balanced, 4};
      rows(shape, random_row(shape, rng_), random_row(shape, rng_));
    }
    // Moduli of one, two and three planes, for which a draw is often rejected.
    for (const int k : {30, 60, 90})
      expansion({RingSpec::with_bits(2048, k), 15, Digits::plain, 4});
    redrawing();
    for (const auto& [n, k] : {std::pair{16, 62}, {2048, 24}})
      transform(Ring(RingSpec(n, {*greatest_prime(n, k)})));
    for (const size_t piece_bytes : {48, 1 << 18}) cipher(piece_bytes);
  }

  void papers_sizes() {
    const RowShape largest{RingSpec::with_bits(4096, 132), 1, Digits::balanced, 4.57825};
    compare("gate", largest,
            [a = random_row(largest, rng_), b = random_row(largest, rng_)](RowMachine& machine) {
              return gate(machine, machine.hold(a), machine.hold(b));
            });
    expansion(largest);
    const RowShape middle{RingSpec::with_bits(2048, 69), 1, Digits::balanced, 4.57825};
    rows(middle, random_row(middle, rng_), random_row(middle, rng_));
  }

  Json finish() const { return report_.finish(); }

 private:
  using Slots = std::vector<RowMachine::Slot>;

  static Slots gate(RowMachine& machine, const RowMachine::Slot& x, const RowMachine::Slot& y) {
    return machine.multiply(
        x, std::vector<RowMachine::Sum>{{-2, y, {{1, x}, {-1, y}, {2, y}}}, {1, x, {}}});
  }

  void compare(const char* name, const RowShape& shape,
               const std::function<Slots(RowMachine&)>& work) {
    const auto results = [&](const std::unique_ptr<RowMachine>& machine) {
      std::vector<PlainRow> found;
      for (const auto& slot : work(*machine)) found.push_back(*machine->fetch(slot));
      return found;
    };
    report_.check(name, results(cuda::row_machine(shape)) == results(cpu_machine(shape)),
                  "the device must give the CPU's rows at n=" + std::to_string(shape.spec.n()) +
                      ", k=" + std::to_string(shape.spec.k()));
  }

  void expansion(const RowShape& shape) {
    compare("expand", shape, [this](RowMachine& machine) {
      return Slots{machine.expand(key_, 0, true), machine.expand(key_, uint64_t{1} << 40, false)};
    });
  }

  // About one element in 2^17 has a coefficient past q here, and is drawn anew. This row has one.
  void redrawing() {
    constexpr uint64_t kRow = 10617;
    const RowShape shape{RingSpec::with_bits(8192, 61), 30, Digits::plain, 4};
    const BigInt& q = shape.spec.q();
    Rng stream(key_, kRow * shape.m());
    const Coeffs first_try =
        sample_coefficients(shape.spec.n(), (((q >> kLimbBits) + 1) << kLimbBits) - 1, stream);
    report_.check("expand", !first_try.all_below(q), "the chosen element must be drawn twice");
    compare("expand", shape,
            [this](RowMachine& machine) { return Slots{machine.expand(key_, kRow, false)}; });
  }

  void rows(const RowShape& shape, const SharedRow& a, const SharedRow& b) {
    compare("gate", shape, [&](RowMachine& machine) {
      const auto x = machine.hold(a);
      Slots slots = gate(machine, x, machine.hold(b));
      slots.push_back(
          machine.multiply(slots[0], std::vector<RowMachine::Sum>{{-1, slots[1], {{1, x}}}})[0]);
      return slots;
    });
    compare("mask", shape, [&](RowMachine& machine) {
      std::vector<int8_t> signs(shape.m() * shape.m(), 1);
      for (size_t i = 0; i < signs.size(); i += 3) signs[i] = -1;
      machine.use_secret((*a)[0], key_);
      const auto y = machine.hold(b);
      return Slots{machine.mask(y, uint64_t{1} << 40, {}), machine.mask(y, 1, signs)};
    });
    expansion(shape);
  }

  void transform(const Ring& ring) {
    const auto words = [&](const Poly& element) {
      const Coeffs coefficients = ring.coefficients(element);
      std::vector<uint64_t> all;
      for (size_t i = 0; i < ring.n(); ++i) all.push_back(coefficients[i].word());
      return all;
    };
    const Poly a = sample_uniform(ring, rng_), b = sample_uniform(ring, rng_);
    const auto device = cuda::transformer(ring.spec());
    std::vector<uint64_t> data = words(a);
    device->forward(data);
    device->inverse(data);
    device->multiply(data, words(b));
    report_.check("transform", data == words(a * b),
                  "the device must give the CPU's product at n=" + std::to_string(ring.n()));
  }

  // In place, over more pieces than there are lanes, and across a carry of the whole counter.
  void cipher(size_t piece_bytes) {
    AesBlock key, counter;
    rng_.fill(key);
    counter.fill(std::byte{0xff});
    Bytes expected(5 * piece_bytes + 7);
    rng_.fill(expected);
    const auto device = cuda::ctr(key, piece_bytes);
    const auto memory = device->allocate(expected.size());
    const std::span found(memory.get(), expected.size());
    std::ranges::copy(expected, found.begin());
    device->apply(counter, found, found);
    openssl_ctr(key)->apply(counter, expected, expected);
    report_.check("aes", std::ranges::equal(found, expected),
                  "the device must give OpenSSL's bytes");
  }

  Report report_;
  Rng rng_ = Rng::from_seed("check-device");
  const Digest key_ = hash("check-device", "key");
};

}  // namespace

Json check_device(const std::string& size) {
  require(size == "small" || size == "paper", "size must be small or paper");
  DeviceCheck check;
  size == "small" ? check.small_sizes() : check.papers_sizes();
  return check.finish();
}

}  // namespace abebench::driver
