// Implements Group for the elements of a Law. Multiples are computed in the law Single, and those
// of batches in the law Batch, which may take several at once.
#pragma once

#include <new>

#include "abebench/core/interrupt.h"
#include "abebench/pairing/encoding.h"
#include "abebench/pairing/groups.h"
#include "abebench/pairing/ladder.h"

namespace abebench::pairing {

template <class T, size_t K>
const T& view(const Storage<K>& storage) {
  static_assert(sizeof(T) <= sizeof(storage));
  return *std::launder(reinterpret_cast<const T*>(storage.bytes));
}

// How many of `count` things are worth putting into lanes. The rest are faster one at a time.
constexpr size_t share_of_lanes(size_t count, size_t lanes, size_t least) {
  return count % lanes < least ? count - count % lanes : count;
}

template <size_t K, class Law, class Single, class Batch>
class GroupOf final : public Group<K> {
 public:
  using E = Element<K>;
  using Value = typename Law::Value;
  using Entry = typename Law::Entry;

  explicit GroupOf(typename Encoding<Law>::Roots roots) : roots_(roots) {}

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
  E add(const E& a, const E& b) const override {
    if constexpr (IsPoint<K>) {
      if (const Value& q = value(b); q.is_affine())
        return element(Law::add_complete(value(a), Entry{q.x, q.y}));
    }
    return element(Law::add_complete(value(a), value(b)));
  }
  E negate(const E& a) const override { return element(Law::negate(value(a))); }
  bool equal(const E& a, const E& b) const override { return value(a) == value(b); }

  E multiply(const E& a, const Scalar& k) const override {
    const typename Single::Value base = enter(a);
    const typename SecretSum<Single>::Scalars scalar = {integer(k)};
    return finish({{&base, 1}, {&scalar, 1}});
  }
  E multiply(const E& a, int64_t k) const override {
    if (k == 1 || k == -1) return k == 1 ? element(value(a)) : negate(a);
    return leave(multiply_naf<Single>(enter(a), SignedLimbs::of(k)));
  }
  Fixed<K> fix(const E& a) const override {
    return std::make_shared<SecretTable>(*this, SecretComb::table<Law>(value(a)));
  }

  E sum_public(std::span<const Scalar> k, std::span<const E> points) const override {
    require(k.size() == points.size(), "the columns differ in size");
    SecretVector<typename Single::Value> bases;
    SecretVector<Limbs256> integers;
    for (size_t i = 0; i < k.size(); ++i) {
      bases.push_back(enter(points[i]));
      integers.push_back(integer(k[i]));
    }
    return k.empty() ? identity() : leave(multiply_split<Single>(bases, integers));
  }
  std::vector<E> multiples_public(std::span<const Scalar> k,
                                  std::span<const E> points) const override {
    require(k.size() == points.size(), "the columns differ in size");
    std::vector<E> all;
    if constexpr (Batch::kWays > 1) {
      const size_t end = share_for_batch(k.size());
      for (size_t first = 0; first < end; first += Batch::kWays) {
        const auto bases = each_way<Batch>(first, end, [&](size_t i) { return &value(points[i]); });
        const auto integers = each_way<Batch>(first, end, [&](size_t i) { return integer(k[i]); });
        for (const Value& each :
             Batch::leave(multiply_in_lanes<Batch>(Batch::enter(bases), integers)))
          all.push_back(element(each));
      }
      all.resize(end);
    }
    for (size_t i = all.size(); i < k.size(); ++i)
      all.push_back(this->multiply_public(points[i], k[i]));
    return all;
  }
  Fixed<K> fix_public(const E& a) const override { return std::make_shared<PublicTable>(*this, a); }

  void normalise(std::span<E* const> elements) const override {
    SecretVector<Value> values;
    for (const E* a : elements) values.push_back(value(*a));
    const SecretVector<Entry> entries = Law::entries(values);
    for (size_t i = 0; i < entries.size(); ++i) *elements[i] = element(Law::value(entries[i]));
  }

  std::vector<E> combine(const std::vector<Column<K>>& columns) const override {
    const size_t height = height_of(columns), in_lanes = share_for_batch(height);
    SecretVector<Value> sums;
    add_sums<Batch>(sums, columns, in_lanes);
    add_sums<Single>(sums, columns, height);
    return elements(Law::entries(sums));
  }

  size_t encoded_size() const override { return Encoding<Law>::kSize; }
  Bytes encode(const E& a) const override { return Encoding<Law>::encode(entry(a)); }
  E decode(std::span<const std::byte> bytes) const override {
    if (bytes.size() != encoded_size()) throw FormatError("an element has the wrong length");
    return decode_all(bytes)[0];
  }
  std::vector<E> decode_all(std::span<const std::byte> bytes) const override {
    if (bytes.size() % encoded_size() != 0) throw FormatError("an element has the wrong length");
    const SecretVector<Entry> entries = Encoding<Law>::decode(bytes, roots_);
    if constexpr (Law::kNeedsTest) {
      const size_t in_lanes = share_for_batch(entries.size());
      require_members<Batch>(std::span(entries).first(in_lanes));
      require_members<Single>(std::span(entries).subspan(in_lanes));
    }
    return elements(entries);
  }

  std::vector<BigInt> coordinates(const E& a) const override {
    std::vector<BigInt> all;
    const Entry affine = entry(a);
    for_each_coefficient(affine, [&](const auto& c) { all.push_back(to_bigint(c.integer())); });
    return all;
  }

 private:
  static Limbs256 integer(const Scalar& k) {
    require(k.curve() == Law::Curve::kCurve, "the scalar belongs to another curve");
    return k.integer();
  }

  static size_t share_for_batch(size_t count) { return share_of_lanes(count, Batch::kWays, 5); }

  typename Single::Value enter(const E& a) const { return Single::enter({&value(a)}); }
  E leave(const typename Single::Value& a) const { return element(Single::leave(a)[0]); }
  E finish(SecretSum<Single>&& sum) const { return leave(sum.finish({&sum, 1})[0]); }

  std::vector<E> elements(const SecretVector<Entry>& entries) const {
    std::vector<E> all;
    all.reserve(entries.size());
    for (const Entry& entry : entries) all.push_back(element(Law::value(entry)));
    return all;
  }

  struct SecretTable final : Comb<K> {
    SecretTable(const GroupOf& group, const SecretVector<Entry>& table)
        : group(group), single(Single::fix(table)) {
      if constexpr (Batch::kWays > 1) batch = Batch::fix(table);
    }
    E multiply(const Scalar& k) const override {
      SecretSum<Single> sum({}, {});
      sum.add_fixed(single, {integer(k)});
      return group.finish(std::move(sum));
    }
    size_t bytes() const override {
      return std::span(single).size_bytes() + std::span(batch).size_bytes();
    }
    template <class Work>
    std::span<const typename Work::Fixed> entries() const {
      if constexpr (Work::kWays > 1) return batch;
      if constexpr (Work::kWays == 1) return single;
    }

    const GroupOf& group;
    SecretVector<typename Single::Fixed> single;
    SecretVector<typename Batch::Fixed> batch;
  };

  struct PublicTable final : Comb<K> {
    PublicTable(const GroupOf& group, const E& base) : group(group), comb(group.enter(base)) {}
    E multiply(const Scalar& k) const override { return group.leave(comb.multiply(integer(k))); }
    size_t bytes() const override { return comb.bytes(); }

    const GroupOf& group;
    SignedComb<Single> comb;
  };

  // thing(i) for the i of each lane, from `first` on. Lanes beyond the end repeat the last.
  template <class Work>
  static auto each_way(size_t first, size_t end, auto thing) {
    std::array<decltype(thing(0)), Work::kWays> all;
    for (size_t way = 0; way < all.size(); ++way) all[way] = thing(std::min(first + way, end - 1));
    return all;
  }

  template <class Work>
  SecretSum<Work> sum_of(const std::vector<Column<K>>& columns, size_t row, size_t end) const {
    const auto scalars = [&](const Column<K>& column) {
      return each_way<Work>(row, end, [&](size_t i) { return integer(column.k[i]); });
    };
    SecretVector<typename Work::Value> bases;
    SecretVector<typename SecretSum<Work>::Scalars> k;
    for (const Column<K>& column : columns) {
      if (column.fixed) continue;
      bases.push_back(Work::enter(
          each_way<Work>(row, end, [&](size_t i) { return &value(column.points[i]); })));
      k.push_back(scalars(column));
    }
    SecretSum<Work> sum(bases, k);
    for (const Column<K>& column : columns) {
      if (!column.fixed) continue;
      const auto* table = dynamic_cast<const SecretTable*>(column.fixed.get());
      require(table && &table->group == this, "the table is not from fix() of this group");
      sum.add_fixed(table->template entries<Work>(), scalars(column));
    }
    return sum;
  }

  // Adds the sums of the next rows, up to `end`.
  template <class Work>
  void add_sums(SecretVector<Value>& sums, const std::vector<Column<K>>& columns,
                size_t end) const {
    constexpr size_t kTogether = HasAffineEntries<Work> ? 16 : 1;
    while (sums.size() < end) {
      Interruptible::poll();
      SecretVector<SecretSum<Work>> some;
      for (size_t row = sums.size(); row < std::min(end, sums.size() + kTogether);
           row += Work::kWays)
        some.push_back(sum_of<Work>(columns, row, end));
      for (const auto& total : SecretSum<Work>::finish(some))
        std::ranges::copy(Work::leave(total), std::back_inserter(sums));
    }
    sums.resize(end);
  }

  template <class Work>
  static void require_members(std::span<const Entry> entries) {
    for (size_t first = 0; first < entries.size(); first += Work::kWays) {
      Interruptible::poll();
      const auto values =
          each_way<Work>(first, entries.size(), [&](size_t i) { return Law::value(entries[i]); });
      const auto multiples = Work::leave(Law::template times_eigenvalue<Work>(
          Work::enter(each_way<Work>(0, values.size(), [&](size_t i) { return &values[i]; }))));
      for (size_t i = first; i < std::min(entries.size(), first + Work::kWays); ++i) {
        if (multiples[i - first] != Law::endomorphism(entries[i]))
          throw FormatError(Encoding<Law>::kNoMember);
      }
    }
  }

  typename Encoding<Law>::Roots roots_;
};

}  // namespace abebench::pairing
