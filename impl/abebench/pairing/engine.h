// Implements groups.h for one curve and one field arithmetic. Each back end compiles this once.
#pragma once

#include <new>

#include "abebench/pairing/groups.h"
#include "abebench/pairing/hashing.h"
#include "abebench/pairing/wide.h"

namespace abebench::pairing {

template <class T, size_t K>
const T& view(const Storage<K>& storage) {
  static_assert(sizeof(T) <= sizeof(storage));
  return *std::launder(reinterpret_cast<const T*>(storage.bytes));
}

// The results for `count` things, where wide(first, size) and narrow(first, size) each give some.
// `wide` may give none, if it cannot take those things.
auto in_lanes(size_t count, auto wide, auto narrow) {
  decltype(narrow(0, 0)) all;
  for (size_t first = 0; first < count; first += kLanes) {
    const size_t size = std::min(kLanes, count - first);
    auto part = size >= kLeastLanes ? wide(first, size) : decltype(all)();
    if (part.empty() || std::ranges::any_of(part, [](const auto& p) { return p.is_identity(); }))
      part = narrow(first, size);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

template <class Law, size_t K>
class GroupOf final : public Group<K> {
 public:
  using E = Element<K>;
  using Value = typename Law::Value;
  using Entry = typename Law::Entry;
  using WideSums = std::vector<Value> (*)(const Sums<Law>&);

  explicit GroupOf(WideSums wide = nullptr) : wide_(wide) {}

  E element(const Value& value) const {
    E made{this, {}};
    new (made.storage.bytes) Value(value);
    return made;
  }

  const Value& value(const E& a) const {
    require(a.group == this, "the elements belong to different curves or back ends");
    return view<Value>(a.storage);
  }

  Entry entry(const E& a) const { return Law::entries({&value(a), 1})[0]; }

  E identity() const override { return element(Law::identity()); }
  E add(const E& a, const E& b) const override { return element(Law::add(value(a), value(b))); }
  E negate(const E& a) const override { return element(Law::negate(value(a))); }
  bool equal(const E& a, const E& b) const override { return value(a) == value(b); }

  E multiply(const E& a, const Scalar& k) const override {
    return element(multiply_split<Law>(value(a), integer(k)));
  }
  E multiply(const E& a, int64_t k) const override {
    return element(multiply_naf<Law>(value(a), SignedLimbs::of(k)));
  }
  Fixed<K> fix(const E& a) const override { return std::make_shared<CombOf>(*this, value(a)); }

  void normalise(std::span<E* const> elements) const override {
    std::vector<Value> values;
    for (const E* a : elements) values.push_back(value(*a));
    const std::vector<Entry> entries = Law::entries(values);
    for (size_t i = 0; i < entries.size(); ++i) *elements[i] = element(Law::value(entries[i]));
  }

  std::vector<E> combine(const std::vector<Column<K>>& columns) const override {
    if constexpr (IsPoint<K>) {
      const std::vector<Multiple<Law>> terms = terms_of(columns);
      const Sums<Law> sums{terms, std::max<size_t>(columns.size(), 1)};
      const auto wide = [&](size_t first, size_t size) {
        const Sums<Law> part = sums.part(first, size);
        const bool fits = wide_ && std::ranges::all_of(part.terms, fits_a_lane);
        return fits ? wide_(part) : std::vector<Value>();
      };
      const auto narrow = [&](size_t first, size_t size) {
        return compute(sums.part(first, size));
      };
      std::vector<E> results;
      for (const Entry& sum : Law::entries(in_lanes(sums.size(), wide, narrow)))
        results.push_back(element(Law::value(sum)));
      return results;
    } else {
      return Group<K>::combine(columns);
    }
  }

  size_t encoded_size() const override { return Encoding<Law>::kSize; }
  Bytes encode(const E& a) const override { return Encoding<Law>::encode(entry(a)); }
  E decode(std::span<const std::byte> bytes) const override {
    if (bytes.size() != encoded_size()) throw FormatError("an element has the wrong length");
    return element(Law::value(Encoding<Law>::decode(bytes)));
  }

  std::vector<BigInt> coordinates(const E& a) const override {
    std::vector<BigInt> all;
    const Entry affine = entry(a);
    for_each_coefficient(affine, [&](const auto& c) { all.push_back(to_bigint(c.integer())); });
    return all;
  }

 private:
  static Limbs256 integer(const Scalar& k) {
    require((k.curve() == Curve::bn254) == Law::Curve::kIsBn,
            "the scalar belongs to another curve");
    return k.integer();
  }

  struct CombOf final : Comb<K> {
    CombOf(const GroupOf& group, const Value& base) : group(group), comb(base) {}
    E multiply(const Scalar& k) const override { return group.element(comb.multiply(integer(k))); }
    size_t bytes() const override { return comb.bytes(); }

    const GroupOf& group;
    SignedComb<Law> comb;
  };

  std::vector<Multiple<Law>> terms_of(const std::vector<Column<K>>& columns) const {
    const size_t height = height_of(columns);
    std::vector<Multiple<Law>> terms(height * columns.size());
    for (size_t j = 0; j < columns.size(); ++j) {
      const auto& [k, points, fixed] = columns[j];
      const auto* own = dynamic_cast<const CombOf*>(fixed.get());
      require(!fixed || (own && &own->group == this),
              "the table belongs to another curve or back end");
      for (size_t i = 0; i < height; ++i) {
        terms[i * columns.size() + j] = {integer(k[i]), own ? nullptr : &value(points[i]),
                                         own ? &own->comb : nullptr};
      }
    }
    return terms;
  }

  static bool fits_a_lane(const Multiple<Law>& term) {
    if (term.comb) return !term.comb->first_entry().is_identity();
    return K == kG1Width && !term.point->is_identity();
  }

  WideSums wide_;
};

template <class C, class A>
class Engine final : public Groups {
 public:
  explicit Engine(Backend backend, WideKernels<C, A> wide = {})
      : backend_(backend), wide_(wide), g1_(wide.g1_sums), g2_(wide.g2_sums) {}

  Curve curve() const override { return C::kIsBn ? Curve::bn254 : Curve::bls12_381; }
  Backend backend() const override { return backend_; }
  const Group<3>& g1() const override { return g1_; }
  const Group<6>& g2() const override { return g2_; }
  const Group<12>& gt() const override { return gt_; }
  const G1& p() const override { return p_; }
  const G2& q() const override { return q_; }

  G1 hash_to_g1(std::string_view domain, std::string_view message) const override {
    Rng stream(hash(domain, message));
    return g1_.element(Encoding<G1Law<C, A>>::hash(stream));
  }

  std::vector<G1> hash_to_curve(std::string_view tag,
                                std::span<const std::string> messages) const override {
    using Points = std::vector<Jacobian<Fp<A>>>;
    std::vector<Pair<Fp<A>>> u;
    for (const std::string& message : messages) u.push_back(hash_to_field<Fp<A>>(tag, message));
    const auto wide = [&](size_t first, size_t size) {
      return wide_.map_to_g1 ? wide_.map_to_g1({&u[first], size}) : Points();
    };
    const auto narrow = [&](size_t first, size_t size) {
      Points points;
      while (points.size() < size)
        points.push_back(map_to_group<G1Law<C, A>>(u[first + points.size()]));
      return points;
    };
    std::vector<G1> hashes;
    for (const auto& point : in_lanes(u.size(), wide, narrow)) hashes.push_back(g1_.element(point));
    return hashes;
  }

  G2 hash_to_twist(std::string_view tag, std::string_view message) const override {
    return g2_.element(map_to_group<G2Law<C, A>>(hash_to_field<F>(tag, message)));
  }

  Lines lines(const G2& q) const override {
    const Affine<F> point = g2_.entry(q);
    const auto table =
        std::make_shared<Table>(point.is_identity() ? Table() : Pairing::lines(point));
    return {&g2_, table, std::span(*table).size_bytes()};
  }

  Unreduced miller_loop(std::span<const Term> terms) const override {
    std::vector<Jacobian<Fp<A>>> all_p;
    std::vector<Jacobian<F>> all_q;
    for (const Term& term : terms) {
      all_p.push_back(g1_.value(term.p));
      const auto* q = std::get_if<const G2*>(&term.q);
      all_q.push_back(q ? g2_.value(**q) : Jacobian<F>{});
    }
    const auto p = to_affine<Fp<A>>(all_p);
    const auto q = to_affine<F>(all_q);

    // A pairing with the identity is 1, and is left out.
    std::vector<typename Pairing::Factor> factors;
    for (size_t i = 0; i < terms.size(); ++i) {
      if (p[i].is_identity()) continue;
      if (const auto* lines = std::get_if<const Lines*>(&terms[i].q)) {
        require((*lines)->group == &g2_, "the lines belong to another curve or back end");
        const auto* table = static_cast<const Table*>((*lines)->table.get());
        if (!table->empty()) factors.emplace_back(p[i], table->data());
      } else if (!q[i].is_identity()) {
        factors.emplace_back(p[i], q[i]);
      }
    }
    return {gt_.element(Pairing::miller_loop(factors))};
  }

  Gt final_exponentiation(const Unreduced& f) const override {
    return gt_.element(Pairing::final_exponentiation(gt_.value(f.value)));
  }

  void apply(FieldOperation operation, std::span<const Storage<2>> a, std::span<const Storage<2>> b,
             std::span<Storage<2>> out) const override {
    const auto each = [&](auto result) {
      for (size_t i = 0; i < out.size(); ++i)
        new (out[i].bytes) F(result(view<F>(a[i]), view<F>(b[i])));
    };
    switch (operation) {
      case FieldOperation::add:
        return each(std::plus());
      case FieldOperation::multiply:
        return each(std::multiplies());
      case FieldOperation::square:
        return each([](const F& x, const F&) { return square(x); });
      case FieldOperation::invert:
        return each([](const F& x, const F&) { return inverse(x); });
    }
  }

 private:
  using F = Fp2<A>;
  using Pairing = Ate<C, F>;
  using Table = std::vector<typename Pairing::Line>;

  template <size_t K>
  static Element<K> generator(const Group<K>& group, std::string_view hex) {
    Bytes bytes;
    for (size_t i = 0; i < hex.size(); i += 2)
      bytes.push_back(std::byte(from_hex<64>(hex.substr(i, 2))[0]));
    return group.decode(bytes);
  }

  Backend backend_;
  WideKernels<C, A> wide_;
  GroupOf<G1Law<C, A>, 3> g1_;
  GroupOf<G2Law<C, A>, 6> g2_;
  GroupOf<GtLaw<C, A>, 12> gt_;
  G1 p_ = generator<3>(g1_, C::kGenerators[0]);
  G2 q_ = generator<6>(g2_, C::kGenerators[1]);
};

// Each curve is set up on its first use.
template <class BnArithmetic, class BlsArithmetic, Backend kBackend>
const Groups& engine(Curve curve) {
  if (curve == Curve::bn254) {
    static const Engine<Bn254, BnArithmetic> bn(kBackend);
    return bn;
  }
  static const Engine<Bls12381, BlsArithmetic> bls(kBackend);
  return bls;
}

}  // namespace abebench::pairing
