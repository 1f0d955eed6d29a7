#include "logs.h"

#include <algorithm>

namespace abebench::python {
namespace {

using namespace pairing;

template <size_t K>
class LogGroup final : public Group<K> {
 public:
  using E = Element<K>;

  explicit LogGroup(Curve curve) : curve_(curve) {}

  E with_log(const Scalar& log) const {
    E a{this, {}};
    std::ranges::copy(log.encode(), a.storage.bytes);
    return a;
  }
  Scalar log(const E& a) const {
    require(a.group == this, "the elements belong to different groups");
    return Scalar::decode(curve_, std::span(a.storage.bytes, Scalar::kSize));
  }

  E identity() const override { return with_log({curve_, 0}); }
  E add(const E& a, const E& b) const override { return with_log(log(a) + log(b)); }
  E negate(const E& a) const override { return with_log(-log(a)); }
  bool equal(const E& a, const E& b) const override { return log(a) == log(b); }
  E multiply(const E& a, const Scalar& k) const override { return with_log(log(a) * k); }
  E multiply(const E& a, int64_t k) const override { return multiply(a, Scalar(curve_, k)); }
  Fixed<K> fix(const E&) const override { return nullptr; }
  void normalise(std::span<E* const>) const override {}
  size_t encoded_size() const override { return Scalar::kSize; }
  Bytes encode(const E& a) const override { return log(a).encode(); }
  E decode(std::span<const std::byte> bytes) const override {
    return with_log(Scalar::decode(curve_, bytes));
  }
  std::vector<BigInt> coordinates(const E& a) const override {
    return {to_bigint(log(a).integer())};
  }

 private:
  Curve curve_;
};

class LogGroups final : public Groups {
 public:
  explicit LogGroups(Curve curve) : curve_(curve) {}

  Curve curve() const override { return curve_; }
  Backend backend() const override { return Backend::portable; }
  const Group<kG1Width>& g1() const override { return g1_; }
  const Group<kG2Width>& g2() const override { return g2_; }
  const Group<kGtWidth>& gt() const override { return gt_; }
  const G1& p() const override { return p_; }
  const G2& q() const override { return q_; }

  Unreduced miller_loop(std::span<const Term> terms) const override {
    Scalar sum(curve_, 0);
    for (const auto& [p, q] : terms) sum = sum + g1_.log(p) * g2_.log(*std::get<const G2*>(q));
    return {gt_.with_log(sum)};
  }
  Gt final_exponentiation(const Unreduced& f) const override { return f.value; }

  G1 hash_to_g1(std::string_view, std::string_view) const override { refuse(); }
  Lines lines(const G2&) const override { return {}; }
  void apply(FieldOperation, std::span<const Storage<2>>, std::span<const Storage<2>>,
             std::span<Storage<2>>) const override {
    refuse();
  }

 private:
  [[noreturn]] static void refuse() { throw Unavailable("logarithms have no coordinates"); }

  Curve curve_;
  LogGroup<kG1Width> g1_{curve_};
  LogGroup<kG2Width> g2_{curve_};
  LogGroup<kGtWidth> gt_{curve_};
  G1 p_ = g1_.with_log({curve_, 1});
  G2 q_ = g2_.with_log({curve_, 1});
};

}  // namespace

const Groups& logarithms_of(Curve curve) {
  static const auto all = std::apply([](auto... each) { return std::array{LogGroups(each)...}; },
                                     std::to_array(kCurves));
  return all[static_cast<size_t>(curve)];
}

}  // namespace abebench::python
