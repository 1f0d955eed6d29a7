#include "abebench/ring/ring.h"

#include <algorithm>
#include <cmath>

#include "abebench/core/error.h"

namespace abebench {

Poly::Poly(const Ring& ring) : ring_(&ring), slots_(ring.element_bytes_) {}

Poly& Poly::operator+=(const Poly& other) {
  ring_->require_own(*this);
  ring_->require_own(other);
  for (const auto& c : ring_->channels_) c.kernels->add(c.of(*this), c.of(*this), c.of(other));
  return *this;
}

Poly& Poly::operator-=(const Poly& other) {
  ring_->require_own(*this);
  ring_->require_own(other);
  for (const auto& c : ring_->channels_) c.kernels->subtract(c.of(*this), c.of(*this), c.of(other));
  return *this;
}

Poly operator*(const Poly& a, const Poly& b) { return dot({&a, 1}, {&b, 1}); }

void Poly::assign_dot(bool add, std::span<const Poly> a, std::span<const Poly> b) {
  require(!a.empty() && a.size() == b.size(), "a dot product needs two equally long vectors");
  const size_t terms = a.size();
  ring_->require_own(*this);
  std::vector<const std::byte*> operands(2 * terms);
  for (const auto& c : ring_->channels_) {
    for (size_t t = 0; t < terms; ++t) {
      ring_->require_own(a[t]);
      ring_->require_own(b[t]);
      operands[t] = c.of(a[t]);
      operands[terms + t] = c.of(b[t]);
    }
    c.kernels->dot(c.of(*this), add ? c.of(*this) : nullptr, std::span(operands).first(terms),
                   std::span(operands).last(terms));
  }
  ring_->count(&RingCounts::products, terms);
}

Poly& Poly::add_dot(std::span<const Poly> a, std::span<const Poly> b) {
  assign_dot(true, a, b);
  return *this;
}

Poly dot(std::span<const Poly> a, std::span<const Poly> b) {
  require(!a.empty(), "a dot product needs two equally long vectors");
  Poly sum(a[0].ring());
  sum.assign_dot(false, a, b);
  return sum;
}

std::optional<Poly> inverse(const Poly& a) {
  const Ring& ring = a.ring();
  ring.require_own(a);
  Poly result(ring);
  for (const auto& c : ring.channels_) c.kernels->reciprocal(c.of(result), c.of(a));
  if (result * a != ring.constant(1)) return std::nullopt;
  return result;
}

Ring::Ring(RingSpec spec, Backend backend, RingCounts* counts)
    : spec_(std::move(spec)),
      backend_(backend),
      counts_(counts),
      coeff_kernels_(ABEBENCH_KERNEL(backend, coeff_kernels)()),
      q_limbs_(q()),
      half_q_limbs_(q() >> 1) {
  for (const BigInt& prime : spec_.primes()) {
    channels_.push_back({ABEBENCH_KERNEL(backend, prime_kernels)(n(), prime), element_bytes_,
                         prime.bits(), prime.bits() < 64 ? static_cast<int64_t>(prime.word()) : 0});
    element_bytes_ += channels_.back().kernels->vector_bytes();
  }
  if (channels_.size() == 1) return;
  crt_.emplace(spec_, coeff_kernels_);
  crt_scale_ = constant(crt_->scale());
  for (int bit = 0; bit < k(); bit += kLimbBits)
    limb_weights_.push_back(constant(BigInt(1) << bit));
}

size_t Ring::table_bytes() const {
  size_t bytes = crt_ ? (limb_weights_.size() + 1) * element_bytes_ : 0;
  for (const Channel& c : channels_) bytes += c.kernels->table_bytes();
  return bytes;
}

void Ring::require_own(const Poly& a) const {
  require(a.ring_ == this, "the element belongs to another ring, and so to other parameters");
  require(a.slots_.size() == element_bytes_, "the element has been moved from");
}

void Ring::count(uint64_t RingCounts::* counter, uint64_t amount) const {
  if (counts_ != nullptr) counts_->*counter += amount;
}

void Ring::forward_transform(Poly& a) const {
  require_own(a);
  for (const Channel& c : channels_) c.kernels->forward(c.of(a));
  count(&RingCounts::transforms, 1);
}

void Ring::inverse_transform(Poly& a) const {
  require_own(a);
  for (const Channel& c : channels_) c.kernels->inverse(c.of(a));
  count(&RingCounts::transforms, 1);
}

void Ring::load(Poly& result, const SmallPoly& a) const {
  require(a.size() == n(), "the polynomial must have n coefficients");
  for (const Channel& c : channels_) {
    if (revealed(c.kernels->load(c.of(result), a))) continue;
    const int64_t prime = c.small_prime, half = prime / 2;
    SmallPoly centred = a;
    for (int64_t& x : centred) {
      x %= prime;
      x += x > half ? -prime : x < -half ? prime : 0;
    }
    c.kernels->load(c.of(result), centred);
  }
}

Poly Ring::element(const SmallPoly& a) const {
  Poly result(*this);
  load(result, a);
  forward_transform(result);
  return result;
}

Poly Ring::element(int64_t factor, SmallPoly a) const {
  coeff_kernels_.scale_add(a, factor, nullptr);
  return element(a);
}

Poly Ring::element(int64_t factor, SmallPoly a, const SmallPoly& b) const {
  require(a.size() == b.size(), "the polynomial must have n coefficients");
  coeff_kernels_.scale_add(a, factor, &b);
  return element(a);
}

Poly Ring::element(const Coeffs& coeffs) const {
  require(coeffs.n() == n() && coeffs.bits() >= 1 && coeffs.bits() <= k(),
          "the polynomial must have n coefficients of at most k bits");
  Poly result(*this);
  const auto fits = [&](const Channel& c) { return coeffs.bits() < c.bits; };
  if (!crt_ || std::ranges::all_of(channels_, fits)) {
    for (const Channel& c : channels_) c.kernels->load(c.of(result), coeffs);
  } else {
    std::vector<Poly> planes;
    SmallPoly plane(n());
    for (size_t j = 0; j < coeffs.planes(); ++j) {
      std::copy_n(coeffs.plane(j), n(), plane.data());
      load(planes.emplace_back(Poly(*this)), plane);
    }
    result = abebench::dot(planes, std::span(limb_weights_).first(planes.size()));
  }
  forward_transform(result);
  return result;
}

std::vector<Poly> Ring::elements(std::span<const SmallPoly> all) const {
  std::vector<Poly> result;
  result.reserve(all.size());
  for (const SmallPoly& a : all) result.push_back(element(a));
  return result;
}

// Transforms 4 to 8 terms at a time in one reused buffer, which stays cached until their product.
Poly Ring::dot(std::span<const Poly> a, std::span<const SmallPoly> b) const {
  require(!a.empty() && a.size() == b.size(), "a dot product needs two equally long vectors");
  const size_t most = std::clamp<size_t>((32 << 10) / element_bytes_, 4, 8);
  std::vector<Poly> factors;
  factors.reserve(most);
  Poly sum(*this);
  for (size_t first = 0; first < a.size(); first += most) {
    const size_t count = std::min(most, a.size() - first);
    for (size_t i = 0; i < count; ++i) {
      if (first == 0) factors.push_back(Poly(*this));
      load(factors[i], b[first + i]);
      forward_transform(factors[i]);
    }
    sum.assign_dot(first > 0, a.subspan(first, count), std::span(factors).first(count));
  }
  return sum;
}

Poly Ring::constant(const BigInt& value) const {
  std::vector<Coeffs> residues;
  for (const BigInt& prime : spec_.primes()) {
    const Limbs limbs(value % prime);
    Coeffs& slots = residues.emplace_back(n(), prime.bits());
    for (size_t j = 0; j < slots.planes(); ++j) std::fill_n(slots.plane(j), n(), limbs[j]);
  }
  return from_slots(residues);
}

Poly Ring::from_slots(std::span<const Coeffs> residues) const {
  require(residues.size() == channels_.size(), "there must be one vector of slots per prime");
  Poly result(*this);
  for (size_t i = 0; const Channel& c : channels_) {
    require(residues[i].n() == n() && residues[i].bits() == c.bits,
            "the slots do not fit the ring");
    c.kernels->load(c.of(result), residues[i++]);
  }
  return result;
}

Coeffs Ring::coefficients(Poly a) const {
  inverse_transform(a);
  if (crt_) a = a * *crt_scale_;
  std::vector<Coeffs> residues;
  for (const Channel& c : channels_) c.kernels->store(residues.emplace_back(n(), c.bits), c.of(a));
  return crt_ ? crt_->compose(residues) : std::move(residues[0]);
}

SmallPoly Ring::centred(Poly a) const {
  const Coeffs coeffs = coefficients(std::move(a));
  SmallPoly result(n());
  for (size_t i = 0; i < n(); ++i) {
    int64_t above_half = 0, value = 0;
    for (size_t j = 0; j < coeffs.planes(); ++j) {
      above_half = (int64_t{half_q_limbs_[j]} - coeffs.plane(j)[i] + above_half) >> 63;
    }
    for (size_t j = coeffs.planes(); j-- > 0;) {
      require(std::abs(value) < int64_t{1} << (62 - kLimbBits), "a coefficient is not small");
      value = value * (1 << kLimbBits) + coeffs.plane(j)[i] - (q_limbs_[j] & above_half);
    }
    result[i] = value;
  }
  return result;
}

SmallPoly Ring::centred_mod(Poly a, uint64_t p) const {
  require(p >= 2 && p <= uint64_t{1} << 32, "p must be from 2 to 2^32");
  SmallPoly result(n());
  coeff_kernels_.centred_mod(result, coefficients(std::move(a)), q_limbs_, half_q_limbs_, p);
  return result;
}

std::vector<Coeffs> Ring::digits(Poly a, int window) const {
  require(window >= 1, "the window must have at least one bit");
  const Coeffs coeffs = coefficients(std::move(a));
  const int bits = k();
  window = std::min(window, bits);
  std::vector<Coeffs> all;
  all.reserve((bits + window - 1) / window);
  for (int offset = 0; offset < bits; offset += window) {
    Coeffs& digit = all.emplace_back(n(), std::min(window, bits - offset));
    coeff_kernels_.extract_bits(digit, coeffs, offset);
  }
  return all;
}

std::vector<Poly> Ring::decompose(const Poly& a, int window) const {
  std::vector<Coeffs> plain = digits(a, window);
  std::vector<Poly> all;
  all.reserve(plain.size());
  // Each digit is freed as it is used, so that the next element takes its place in the cache.
  // They are a ciphertext's, and wiping them would add 4% to a re-encryption.
  for (Coeffs& digit : plain) {
    digit.mark_public();
    all.emplace_back(element(Coeffs(std::move(digit)))).mark_public();
  }
  return all;
}

double Ring::squared_norm(const SmallPoly& a, int64_t bound) const {
  return a.size() == n() ? coeff_kernels_.squared_norm(a, bound) : INFINITY;
}

bool Ring::holds(const SmallPoly& a, int64_t bound) const {
  return a.size() == n() && bound > 0 && revealed(coeff_kernels_.all_within(a, 0, bound - 1));
}

}  // namespace abebench
