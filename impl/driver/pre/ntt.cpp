#include "driver/pre/ntt.h"

#include "abebench/cuda/device.h"
#include "abebench/sampling/uniform.h"
#include "driver/timing/report.h"

namespace abebench::driver {
namespace {

// Transforms run in place, so each output is the next input. The opposite chain undoes them.
constexpr size_t kChain = 32;

using Direction = void (Ring::*)(Poly&) const;

Report::Batch run_chain(const Ring& ring, Direction timed, Direction undo, Rng& rng) {
  const Poly input = sample_uniform(ring, rng);
  Poly data = input;
  const Stopwatch watch;
  for (size_t i = 0; i < kChain; ++i) (ring.*timed)(data);
  const double ns = watch.ns();
  for (size_t i = 0; i < kChain; ++i) (ring.*undo)(data);
  return {ns, kChain, data == input};
}

// From coefficients to coefficients: two transforms, a slot-wise product and an inverse.
Coeffs multiply(const Ring& ring, const Coeffs& a, const Coeffs& b) {
  return ring.coefficients(ring.element(a) * ring.element(b));
}

void time_on_cpu(Report& report, const Ring& ring, double share_s, Rng& rng) {
  const Direction forward = &Ring::forward_transform, inverse = &Ring::inverse_transform;
  report.time_batches("forward", share_s, [&] { return run_chain(ring, forward, inverse, rng); });
  report.time_batches("inverse", share_s, [&] { return run_chain(ring, inverse, forward, rng); });

  std::vector<Coeffs> a, products;
  while (a.size() < 4) a.push_back(sample_coefficients(ring.n(), ring.q(), rng));
  for (size_t i = 0; i < 4; ++i) products.push_back(multiply(ring, a[(i + 1) % 4], a[i]));
  report.time(
      "multiply", share_s, [&](size_t i) { return multiply(ring, a[i % 4], a[(i + 1) % 4]); },
      [&](size_t i, const Coeffs& product) { return product == products[i % 4]; });
}

void append(std::vector<uint64_t>& words, const Coeffs& a) {
  for (size_t i = 0; i < a.n(); ++i) {
    uint64_t word = 0;
    for (size_t j = a.planes(); j-- > 0;) word = word << kLimbBits | a.plane(j)[i];
    words.push_back(word);
  }
}

Poly product_on(cuda::Transformer& device, const Poly& a, const Poly& b) {
  const Ring& ring = a.ring();
  std::vector<uint64_t> words, factor;
  append(words, ring.coefficients(a));
  append(factor, ring.coefficients(b));
  device.multiply(words, factor);
  return ring.element(Coeffs(std::vector<BigInt>(words.begin(), words.end()), ring.k()));
}

// A device takes a large batch at once, and each output must equal the CPU's.
void time_on_device(Report& report, const Ring& ring, size_t count, double share_s, Rng& rng) {
  const auto device = cuda::transformer(ring.spec());
  std::vector<uint64_t> a, b, slots, products;
  while (a.size() < count * ring.n()) {
    const Coeffs x = sample_coefficients(ring.n(), ring.q(), rng),
                 y = sample_coefficients(ring.n(), ring.q(), rng);
    Poly twice = ring.element(x);
    ring.forward_transform(twice);
    append(a, x);
    append(b, y);
    append(slots, ring.coefficients(twice));
    append(products, multiply(ring, x, y));
  }
  const auto time = [&](const char* op, const auto& input, const auto& expected, auto run) {
    report.time_batches(op, share_s, [&] {
      std::vector<uint64_t> data = input;
      return Report::Batch{run(data), count, data == expected};
    });
  };
  time("forward", a, slots, [&](auto& data) { return device->forward(data); });
  time("inverse", slots, a, [&](auto& data) { return device->inverse(data); });
  time("multiply", a, products, [&](auto& data) { return device->multiply(data, b); });
}

}  // namespace

bool is_product(const Poly& product, const Coeffs& a, const Coeffs& b, Rng& rng) {
  const Ring& ring = product.ring();
  const size_t n = ring.n();
  std::vector<BigInt> x, y;
  for (size_t i = 0; i < n; ++i) {
    x.push_back(a[i]);
    y.push_back(b[i]);
  }
  const Coeffs claimed = ring.coefficients(product);
  for (const size_t i : sample_below(8, n, rng)) {
    BigInt sum;
    for (size_t j = 0; j < n; ++j) sum = j <= i ? sum + x[j] * y[i - j] : sum - x[j] * y[n + i - j];
    if (sum % ring.q() != claimed[i]) return false;
  }
  return true;
}

Json measure_ntt(Job& job) {
  Report report;
  Rng rng = job.stream("measure");
  const Stopwatch setup;
  if (job.backend == Backend::cuda) job.device = cuda::device_name();
  const Ring ring(job.ring_spec(), job.device ? best_backend() : job.backend);
  report["precomputed"] = {{"ns", setup.ns()}, {"bytes", ring.table_bytes()}};

  const Coeffs a = ring.coefficients(sample_uniform(ring, rng));
  const Coeffs b = ring.coefficients(sample_uniform(ring, rng));
  report.check("product", is_product(ring.element(a) * ring.element(b), a, b, rng),
               "8 coefficients of a product against their schoolbook sums");

  if (job.device) {
    const size_t batch = is_emulated() ? 4 : (1 << 23) / ring.n();  // Only a time needs many.
    time_on_device(report, ring, job.trials > 0 ? job.trials : batch, job.budget_s / 3, rng);
  } else {
    time_on_cpu(report, ring, job.budget_s / 3, rng);
  }
  return report.finish();
}

void ntt_vectors(Job& job, const Emit& emit) {
  Rng rng = job.stream("vectors");
  const bool on_device = job.backend == Backend::cuda;
  const Ring ring(job.ring_spec(), on_device ? best_backend() : job.backend);
  const auto device = on_device ? cuda::transformer(ring.spec()) : nullptr;
  emit({{"params", job.params()}});
  const auto draw = [&] { return ring.element(ring.coefficients(sample_uniform(ring, rng))); };
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const Poly a = draw(), b = draw();
    emit({{"a", to_json(a)},
          {"b", to_json(b)},
          {"product", to_json(device ? product_on(*device, a, b) : a * b)}});
  }
}

Scheme ntt_tasks() { return {measure_ntt, ntt_vectors}; }

}  // namespace abebench::driver
