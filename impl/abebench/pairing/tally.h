// Groups that count what a scheme asks of them, and leave the arithmetic to other groups.
#pragma once

#include <utility>

#include "abebench/pairing/groups.h"

namespace abebench::pairing {

// A multiple by 0, 1 or -1 does not count, and nor does a table or the validation of a point.
struct Tally {
  struct OfGroup {
    int64_t multiples = 0, encoded = 0;
  };

  OfGroup g1, g2, gt;
  int64_t hashes = 0, hashes_to_g2 = 0;  // The first are to G1.
  int64_t miller_loops = 0, final_exponentiations = 0;
};

template <size_t K>
class CountingGroup final : public Group<K> {
 public:
  using E = Element<K>;

  CountingGroup(const Group<K>& real, Tally::OfGroup& tally) : real_(real), tally_(tally) {}

  E wrap(const E& a) const { return {this, a.storage}; }
  std::vector<E> wrap(std::vector<E> all) const {
    for (E& a : all) a.group = this;
    return all;
  }
  E unwrap(const E& a) const { return {a.group == this ? &real_ : a.group, a.storage}; }

  E identity() const override { return wrap(real_.identity()); }
  E add(const E& a, const E& b) const override { return wrap(real_.add(unwrap(a), unwrap(b))); }
  E negate(const E& a) const override { return wrap(real_.negate(unwrap(a))); }
  bool equal(const E& a, const E& b) const override { return real_.equal(unwrap(a), unwrap(b)); }
  E multiply(const E& a, const Scalar& k) const override {
    ++tally_.multiples;
    return wrap(real_.multiply(unwrap(a), k));
  }
  E multiply(const E& a, int64_t k) const override {
    tally_.multiples += k < -1 || k > 1;
    return wrap(real_.multiply(unwrap(a), k));
  }
  Fixed<K> fix(const E& a) const override {
    return std::make_shared<CountingComb>(*this, real_.fix(unwrap(a)));
  }
  Fixed<K> fix_public(const E& a) const override {
    return std::make_shared<CountingComb>(*this, real_.fix_public(unwrap(a)));
  }
  void normalise(std::span<E* const> elements) const override {
    for (E* a : elements) *a = unwrap(*a);
    real_.normalise(elements);
    for (E* a : elements) *a = wrap(*a);
  }

  size_t encoded_size() const override { return real_.encoded_size(); }
  Bytes encode(const E& a) const override {
    ++tally_.encoded;
    return real_.encode(unwrap(a));
  }
  E decode(std::span<const std::byte> bytes) const override { return wrap(real_.decode(bytes)); }
  std::vector<BigInt> coordinates(const E& a) const override {
    return real_.coordinates(unwrap(a));
  }

  std::vector<E> combine(const std::vector<Column<K>>& columns) const override {
    std::vector<Column<K>> unwrapped = columns;
    for (auto& [k, points, fixed] : unwrapped) {
      tally_.multiples += k.size();
      for (E& point : points) point = unwrap(point);
      if (const auto* counting = dynamic_cast<const CountingComb*>(fixed.get()))
        fixed = counting->real;
    }
    return wrap(real_.combine(unwrapped));
  }

 private:
  struct CountingComb final : Comb<K> {
    CountingComb(const CountingGroup& group, Fixed<K> real) : group(group), real(std::move(real)) {}
    E multiply(const Scalar& k) const override {
      ++group.tally_.multiples;
      return group.wrap(real->multiply(k));
    }
    size_t bytes() const override { return real->bytes(); }

    const CountingGroup& group;
    Fixed<K> real;
  };

  const Group<K>& real_;
  Tally::OfGroup& tally_;
};

// It must outlive its elements, and serves one thread.
class CountingGroups : public Groups {
 public:
  explicit CountingGroups(const Groups& real) : real_(real) {}
  CountingGroups(const CountingGroups&) = delete;

  // Since the last call.
  Tally take() { return std::exchange(tally_, {}); }

  Curve curve() const override { return real_.curve(); }
  Backend backend() const override { return real_.backend(); }
  const Group<kG1Width>& g1() const override { return g1_; }
  const Group<kG2Width>& g2() const override { return g2_; }
  const Group<kGtWidth>& gt() const override { return gt_; }
  const G1& p() const override { return p_; }
  const G2& q() const override { return q_; }

  G1 hash_to_g1(std::string_view domain, std::string_view message) const override;
  std::vector<G1> hash_to_curve(std::string_view tag,
                                std::span<const std::string> messages) const override;
  G2 hash_to_twist(std::string_view tag, std::string_view message) const override;
  Lines lines(const G2& q) const override { return real_.lines(g2_.unwrap(q)); }
  Unreduced miller_loop(std::span<const Term> terms) const override;
  Gt final_exponentiation(const Unreduced& f) const override;
  void apply(FieldOperation operation, std::span<const Storage<2>> a, std::span<const Storage<2>> b,
             std::span<Storage<2>> out) const override {
    real_.apply(operation, a, b, out);
  }

 private:
  const Groups& real_;
  mutable Tally tally_;
  CountingGroup<kG1Width> g1_{real_.g1(), tally_.g1};
  CountingGroup<kG2Width> g2_{real_.g2(), tally_.g2};
  CountingGroup<kGtWidth> gt_{real_.gt(), tally_.gt};
  G1 p_ = g1_.wrap(real_.p());
  G2 q_ = g2_.wrap(real_.q());
};

}  // namespace abebench::pairing
