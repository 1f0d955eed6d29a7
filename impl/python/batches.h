// The multiples by scalars in many sums, as a few calls of the library. A secret scalar goes only
// to those that take constant time.
#pragma once

#include <map>
#include <unordered_map>

#include "abebench/core/interrupt.h"
#include "caches.h"

namespace abebench::python {

template <size_t K>
class Batches {
 public:
  using Total = std::optional<Element<K>>;

  // For each sum, the total of its multiples by scalars. In: their bases have values.
  static std::vector<Total> totals(Context& context, std::span<const Link<K>> sums) {
    Batches batches(context, sums);
    for (size_t i = 0; i < sums.size(); ++i) batches.add(i, *sums[i]);
    const pairing::Group<K>& group = batches.group_;
    for (const auto& [shape, batch] : batches.by_shape_)
      batches.hand_out(batch.owners, batches.secret_rows(batch.columns));
    const auto& [columns, owners] = batches.lone_public_;
    batches.hand_out(owners, group.multiples_public(columns[0].k, columns[0].points));
    return std::move(batches.totals_);
  }

  static void accumulate(Total& total, const Element<K>& part) {
    total = total ? part.group->add(*total, part) : part;
  }

 private:
  static constexpr size_t kLanes = 8, kMostColumns = 8;

  struct Base {
    size_t secret_uses = 0;
    pairing::Fixed<K> comb;
  };
  // Rows of one shape, and the sum that each is a part of.
  struct Batch {
    std::vector<pairing::Column<K>> columns;
    std::vector<size_t> owners;
  };
  using Row = std::vector<const Multiple<K>*>;

  static pairing::Column<K> empty_column(pairing::Fixed<K> comb = nullptr) {
    return {std::vector<Scalar>(), std::move(comb)};
  }

  static void append(pairing::Column<K>& column, const Multiple<K>& term) {
    column.k.push_back(std::get<InZr>(term.k).value);
    if (!column.fixed) column.points.push_back(*term.base->value);
  }

  // A long sum is cut into rows. Wide rows share more doublings, but there must be enough rows to
  // fill the lanes that G1 has with IFMA.
  Batches(Context& context, std::span<const Link<K>> sums)
      : group_(context.group<K>()), totals_(sums.size()) {
    for (const Link<K>& sum : sums) {
      for (const Multiple<K>& term : sum->terms) {
        if (const InZr* k = std::get_if<InZr>(&term.k))
          bases_[term.base.get()].secret_uses += !k->is_public;
      }
    }
    size_t without_comb = 0;
    for (auto& [node, base] : bases_) {
      base.comb = comb_for(*node, base.secret_uses);
      if (!base.comb) without_comb += base.secret_uses;
    }
    if (K == kG1Width && context.has_ifma() && without_comb >= kLanes)
      width_ = std::min(without_comb / kLanes, kMostColumns);
  }

  void add(size_t owner, const Node<K>& sum) {
    Row secret, open;
    for (const Multiple<K>& term : sum.terms) {
      const InZr* k = std::get_if<InZr>(&term.k);
      if (!k) continue;
      if (const pairing::Fixed<K>& comb = bases_[term.base.get()].comb)
        add_row(owner, {&term}, comb);
      else
        (k->is_public ? open : secret).push_back(&term);
      if (secret.size() == width_) add_row(owner, std::exchange(secret, {}));
    }
    if (!secret.empty()) add_row(owner, secret);
    if (!open.empty()) add_public(owner, open);
  }

  void add_row(size_t owner, const Row& row, const pairing::Fixed<K>& comb = nullptr) {
    Batch& batch = by_shape_[{comb.get(), row.size()}];
    batch.columns.resize(row.size(), empty_column(comb));
    batch.owners.push_back(owner);
    for (size_t i = 0; i < row.size(); ++i) append(batch.columns[i], *row[i]);
  }

  void add_public(size_t owner, const Row& row) {
    if (row.size() == 1) {
      append(lone_public_.columns[0], *row[0]);
      lone_public_.owners.push_back(owner);
      return;
    }
    Interruptible::poll();
    pairing::Column<K> terms = empty_column();
    for (const Multiple<K>* term : row) append(terms, *term);
    accumulate(totals_[owner], group_.sum_public(terms.k, terms.points));
  }

  // A single multiple is spared the inversion with which combine() ends.
  std::vector<Element<K>> secret_rows(const std::vector<pairing::Column<K>>& columns) const {
    const auto& [k, points, comb] = columns[0];
    if (columns.size() > 1 || k.size() > 1) return group_.combine(columns);
    Interruptible::poll();
    return {comb ? comb->multiply(k[0]) : group_.multiply(points[0], k[0])};
  }

  void hand_out(const std::vector<size_t>& owners, const std::vector<Element<K>>& parts) {
    for (size_t i = 0; i < parts.size(); ++i) accumulate(totals_[owners[i]], parts[i]);
  }

  const pairing::Group<K>& group_;
  std::vector<Total> totals_;
  size_t width_ = kMostColumns;
  std::unordered_map<Node<K>*, Base> bases_;
  std::map<std::pair<const void*, size_t>, Batch> by_shape_;
  Batch lone_public_{{empty_column()}, {}};
};

}  // namespace abebench::python
