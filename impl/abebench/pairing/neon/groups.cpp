// The NEON back end of the pairing, which does independent products in Fp two at a time.
#include "abebench/pairing/engine.h"
#include "abebench/pairing/neon/products.h"

namespace abebench::pairing {
namespace {

// As in the NEON paper, additions and unpaired products stay in the general registers.
template <class Words, auto kModulus>
struct Neon : Arithmetic<Words, kModulus> {
  using Base = Arithmetic<Words, kModulus>;
  using Base::kP, Base::multiply, Base::multiply_wide, Base::reduce;
  using typename Base::Double;
  using typename Base::Value;
  using Lanes = TwoWay<Base::N>;
  static constexpr uint32_t kLaneInverse = static_cast<uint32_t>(Base::kInverse);

  template <class Both>
  [[gnu::noinline]] static Both multiply(const Value& a, const Value& b, const Value& c,
                                         const Value& d) {
    const auto [ab, cd] = Lanes::multiply(a, b, c, d, kP, kLaneInverse);
    return {{Base::below_p(ab)}, {Base::below_p(cd)}};
  }

  static Value add_products(const Value& a, const Value& b, const Value& c, const Value& d) {
    const auto [ab, cd] = Lanes::multiply(a, b, c, d, kP, kLaneInverse);
    return Base::add(Base::below_p(ab), Base::below_p(cd));
  }

  template <class Both>
  static Both multiply_wide(const Value& a, const Value& b, const Value& c, const Value& d) {
    const auto [ab, cd] = Lanes::multiply_wide(a, b, c, d);
    return {ab, cd};
  }

  template <class Both>
  static Both reduce(const Double& a, const Double& b) {
    const auto [first, second] = Lanes::reduce_low(a.low, b.low, kP, kLaneInverse);
    return {{Base::add(first, a.high)}, {Base::add(second, b.high)}};
  }
};

}  // namespace

const Groups& neon_groups(Curve curve) {
  return engine<Backend::neon, PortableWords, WordMethods, Neon>(curve);
}

}  // namespace abebench::pairing
