// Implements groups.h for one curve and one field arithmetic. Each back end compiles this once.
#pragma once

#include "abebench/pairing/group_of.h"
#include "abebench/pairing/hashing.h"

namespace abebench::pairing {

// Where a back end without vectors does the heavy steps: in the laws of the stored elements.
// ifma/methods.h has the other choice.
template <class C, class A>
struct WordMethods {
  template <class Law>
  using Single = Law;
  template <class Law>
  using Batch = Law;
  using Pairing = Ate<C, Fp2<A>>;

  static void roots(std::span<Fp<A>> all) { inverse_roots(all); }

  static std::vector<Jacobian<Fp<A>>> map_to_g1(std::span<const Pair<Fp<A>>> all) {
    std::vector<Jacobian<Fp<A>>> points;
    for (const auto& u : all) points.push_back(map_to_group<G1Law<C, A>>(u));
    return points;
  }
};

template <class C, class A, class Methods = WordMethods<C, A>>
class Engine final : public Groups {
 public:
  explicit Engine(Backend backend) : backend_(backend) {}

  Curve curve() const override { return C::kCurve; }
  Backend backend() const override { return backend_; }
  const Group<3>& g1() const override { return g1_; }
  const Group<6>& g2() const override { return g2_; }
  const Group<12>& gt() const override { return gt_; }
  const G1& p() const override { return p_; }
  const G2& q() const override { return q_; }

  G1 hash_to_g1(std::string_view domain, std::string_view message) const override {
    Rng stream(hash(domain, message));
    return g1_.element(Encoding<G1Law<C, A>>::template hash<Single<G1Law<C, A>>>(stream));
  }

  std::vector<G1> hash_to_curve(std::string_view tag,
                                std::span<const std::string> messages) const override {
    std::vector<Pair<Fp<A>>> u;
    for (const std::string& message : messages) u.push_back(hash_to_field<Fp<A>>(tag, message));
    std::vector<G1> hashes;
    for (const auto& point : Methods::map_to_g1(u)) hashes.push_back(g1_.element(point));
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
    SecretVector<Jacobian<Fp<A>>> all_p;
    SecretVector<Jacobian<F>> all_q;
    for (const Term& term : terms) {
      all_p.push_back(g1_.value(term.p));
      const auto* q = std::get_if<const G2*>(&term.q);
      all_q.push_back(q ? g2_.value(**q) : Jacobian<F>{});
    }
    const auto p = to_affine<Fp<A>>(all_p);
    const auto q = to_affine<F>(all_q);

    // A pairing with the identity is 1, and is left out.
    SecretVector<typename Pairing::Factor> factors;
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
    return {gt_.element(Single<GtLaw<C, A>>::leave(Pairing::miller_loop(factors))[0])};
  }

  Gt final_exponentiation(const Unreduced& f) const override {
    using Work = Single<GtLaw<C, A>>;
    return gt_.element(
        Work::leave(Ate<C, F>::final_exponentiation(Work::enter({&gt_.value(f.value)})))[0]);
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
  using Pairing = typename Methods::Pairing;
  template <class Law>
  using Single = typename Methods::template Single<Law>;
  template <size_t K, class Law>
  using Of = GroupOf<K, Law, Single<Law>, typename Methods::template Batch<Law>>;
  using Table = SecretVector<typename Pairing::Line>;

  template <size_t K>
  static Element<K> generator(const Group<K>& group, std::string_view hex) {
    Bytes bytes;
    for (size_t i = 0; i < hex.size(); i += 2)
      bytes.push_back(std::byte(from_hex<64>(hex.substr(i, 2))[0]));
    return group.decode(bytes);
  }

  Backend backend_;
  Of<3, G1Law<C, A>> g1_{Methods::roots};
  Of<6, G2Law<C, A>> g2_{Methods::roots};
  Of<12, GtLaw<C, A>> gt_{Methods::roots};
  G1 p_ = generator<3>(g1_, C::kGenerators[0]);
  G2 q_ = generator<6>(g2_, C::kGenerators[1]);
};

// A back end's groups for a curve, which are set up on their first use. Field<Words, p> is its
// arithmetic modulo p.
template <Backend kBackend, class Words, template <class, class> class Methods = WordMethods,
          template <class, auto> class Field = Arithmetic>
const Groups& engine(Curve curve) {
  return with_curve(curve, []<class C>(C) -> const Groups& {
    using A = Field<Words, C::kP>;
    static const Engine<C, A, Methods<C, A>> groups(kBackend);
    return groups;
  });
}

}  // namespace abebench::pairing
