#include "abebench/schemes/pre_params.h"

#include "abebench/core/error.h"
#include "abebench/schemes/stored.h"

namespace abebench {

PreParams::PreParams(std::shared_ptr<const Ring> ring, Literal literal)
    : ring_(std::move(ring)), literal_(literal), errors_(literal.sigma, ring_->backend()) {
  require(literal.p >= 2 && literal.p <= kMaxPlaintextModulus, "p must be from 2 to 2^32");
  require(BigInt(p()) < ring_->q(), "p must be below q");
  for (const BigInt& prime : ring_->spec().primes()) {
    require(BigInt(p()) % prime != 0, "p must be coprime to q");
  }
  require(literal.r >= 1 && literal.r <= RingSpec::kMaxProductBits, "r must be from 1 to 300");
  require(literal.sigma <= kMaxSigma, "sigma must be at most 2^20");
  for (int shift = 0; shift < ring_->k(); shift += literal.r) {
    gadget_.push_back(ring_->constant(BigInt(1) << shift));
  }
}

size_t PreParams::table_bytes() const {
  return ring_->table_bytes() + errors_.table_bytes() + digits() * ring_->element_bytes();
}

Poly PreParams::noise(Rng& rng) const { return ring_->element(errors_.sample(ring_->n(), rng)); }

Poly PreParams::scaled_noise(Rng& rng) const {
  return ring_->element(p(), errors_.sample(ring_->n(), rng));
}

Poly PreParams::scaled_noise_plus(const Message& m, Rng& rng) const {
  require(ring_->holds(m, p()), "a message must be n values from 0 to p - 1");
  return ring_->element(p(), errors_.sample(ring_->n(), rng), m);
}

std::string PreParams::description() const {
  return "n=" + std::to_string(ring_->n()) + " q=" + ring_->q().to_string() +
         " p=" + std::to_string(p()) + " r=" + std::to_string(window());
}

Bytes PreParams::write(std::string_view kind,
                       std::initializer_list<std::span<const Poly>> parts) const {
  return store(*this, kind, [&](Writer& out) {
    for (const auto part : parts) out.elements(part);
  });
}

std::vector<Poly> PreParams::read(std::string_view kind, size_t count,
                                  std::span<const std::byte> in) const {
  return restore(*this, kind, in, [&](Reader& reader) { return reader.elements(count); });
}

}  // namespace abebench
