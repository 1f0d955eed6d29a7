#include "abebench/pairing/scalar.h"

#include "abebench/core/error.h"
#include "abebench/pairing/field/fp.h"
#include "abebench/pairing/split.h"

namespace abebench::pairing {
namespace {

// Calls the function with `residue` as an element of the curve's field of scalars.
template <class Function>
auto in_field(Curve curve, const Limbs256& residue, Function function) {
  return with_curve(
      curve, [&]<class C>(C) { return function(Fp<Arithmetic<PortableWords, C::kR>>{residue}); });
}

Limbs256 order_of(Curve curve) {
  return with_curve(curve, []<class C>(C) { return C::kR; });
}

std::optional<Limbs256> residue_of(Curve curve, const Limbs256& integer) {
  return in_field(curve, {}, [&]<class F>(F) {
    const std::optional<F> x = F::from_integer(integer);
    return x ? std::optional(x->value) : std::nullopt;
  });
}

// One step of Horner's rule, for a small x: (sum + c) x / 2^kWordBits modulo r. The division is a
// Montgomery reduction by one word only, so the step costs about a quarter of a full product.
// In: c < r, sum < 1.01 r, x < 2^16, and r_inverse = -1/r modulo a word. Out: below 1.01 r.
Limbs256 horner_step(const Limbs256& sum, const Limbs256& c, Word x, const Limbs256& r,
                     Word r_inverse) {
  const Word m = (sum[0] + c[0]) * x * r_inverse;
  Limbs256 out;
  DoubleWord scaled = 0, total = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < r.size(); ++i) {
    scaled += DoubleWord{sum[i]} * x + DoubleWord{c[i]} * x;
    total += DoubleWord{m} * r[i] + Word(scaled);
    if (i > 0) out[i - 1] = Word(total);
    scaled >>= kWordBits, total >>= kWordBits;
  }
  out.back() = Word(scaled + total);
  return out;
}

}  // namespace

std::string_view name_of(Curve curve) {
  return with_curve(curve, []<class C>(C) { return C::kName; });
}

Curve parse_curve(std::string_view name) {
  std::string known;
  for (const Curve curve : kCurves) {
    if (name == name_of(curve)) return curve;
    known.append(known.empty() ? "" : " and ").append(name_of(curve));
  }
  throw InvalidArgument("unknown curve '" + std::string(name) + "'; there are " + known);
}

BigInt field_prime(Curve curve) {
  return with_curve(curve, []<class C>(C) { return to_bigint(C::kP); });
}

Scalar::Scalar(Curve curve, int64_t value)
    : Scalar(curve, *residue_of(curve, SignedLimbs::of(value).magnitude)) {
  if (value < 0) *this = -*this;
}

Scalar Scalar::random(Curve curve, Rng& rng) {
  const size_t spare_bits = 256 - bit_length(order_of(curve));
  for (Limbs256 integer;;) {
    rng.fill(std::as_writable_bytes(std::span(integer)));
    integer.back() &= ~Word{0} >> spare_bits;
    const auto residue = residue_of(curve, integer);
    if (residue && !everywhere(where_zero(integer))) return {curve, *residue};
  }
}

Scalar Scalar::decode(Curve curve, std::span<const std::byte> bytes) {
  if (bytes.size() != kSize) throw FormatError("a scalar has the wrong length");
  Limbs256 integer;
  std::ranges::reverse_copy(bytes, reinterpret_cast<std::byte*>(&integer));
  const auto residue = residue_of(curve, integer);
  if (!residue) throw FormatError("a scalar is out of range");
  return {curve, *residue};
}

Bytes Scalar::encode() const {
  const auto bytes = std::bit_cast<std::array<std::byte, kSize>>(integer());
  return {bytes.rbegin(), bytes.rend()};
}

Limbs256 Scalar::integer() const {
  return in_field(curve_, residue_, [](auto x) { return x.integer(); });
}

template <class Operation>
Scalar Scalar::with(const Scalar& other, Operation operation) const {
  require(curve_ == other.curve_, "the scalars belong to different curves");
  return {curve_, in_field(curve_, residue_,
                           [&]<class F>(F x) { return operation(x, F{other.residue_}).value; })};
}

std::vector<Scalar> Scalar::inverses(std::span<const Scalar> all) {
  if (all.empty()) return {};
  return in_field(all[0].curve_, {}, [&]<class F>(F) {
    SecretVector<F> values;
    for (const Scalar& k : all) values.push_back({k.residue_});
    invert_all<F>(values);
    std::vector<Scalar> results;
    for (const F& x : values) results.push_back({all[0].curve_, x.value});
    return results;
  });
}

std::vector<Scalar> Scalar::at_integers(std::span<const Scalar> c, size_t count) {
  require(!c.empty() && count < 1 << 16, "a polynomial needs a coefficient, and small arguments");
  const Curve curve = c[0].curve_;
  const Limbs256 r = order_of(curve);
  Word r_inverse = 1;
  for (int i = 0; i < 6; ++i) r_inverse *= 2 + r[0] * r_inverse;  // By Newton's method.

  // c[j] goes through j + 1 steps that each divide by 2^kWordBits, so it is scaled up to match.
  const Scalar half_word(curve, int64_t{1} << kWordBits / 2), word = half_word * half_word;
  SecretVector<Limbs256> scaled;
  Scalar power(curve, 1);
  for (const Scalar& each : c) scaled.push_back((each * (power = power * word)).residue_);

  SecretVector<Limbs256> sums(count);
  for (size_t j = c.size(); j-- > 0;) {
    for (size_t i = 0; i < count; ++i)
      sums[i] = horner_step(sums[i], scaled[j], i + 1, r, r_inverse);
  }
  std::vector<Scalar> values;
  for (const Limbs256& sum : sums) {
    Limbs256 low = sum, high{};  // The sum may pass r, but each of these two parts is below it.
    high.back() = sum.back() / 2;
    low.back() -= high.back();
    values.push_back(Scalar(curve, low) + Scalar(curve, high));
  }
  return values;
}

bool operator==(const Scalar& a, const Scalar& b) {
  return a.curve_ == b.curve_ && everywhere(where_equal<Limbs256>(a.residue_, b.residue_));
}

Scalar operator+(const Scalar& a, const Scalar& b) { return a.with(b, std::plus()); }
Scalar operator-(const Scalar& a, const Scalar& b) { return a.with(b, std::minus()); }
Scalar operator*(const Scalar& a, const Scalar& b) { return a.with(b, std::multiplies()); }

Scalar operator/(const Scalar& a, const Scalar& b) {
  require(!everywhere(where_zero<Limbs256>(b.residue_)), "a scalar is divided by zero");
  return a.with(b, [](auto x, auto y) { return x * inverse(y); });
}

}  // namespace abebench::pairing
