// The multiples by scalars in many sums, as a few calls of the library's constant-time combine().
#pragma once

#include <map>
#include <unordered_map>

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
    std::vector<Total> totals(sums.size());
    const pairing::Group<K>& group = context.group<K>();
    for (const auto& [shape, batch] : batches.by_shape_) {
      const std::vector<Element<K>> rows = group.combine(batch.columns);
      for (size_t row = 0; row < rows.size(); ++row)
        accumulate(totals[batch.owners[row]], rows[row]);
    }
    return totals;
  }

  static void accumulate(Total& total, const Element<K>& part) {
    total = total ? part.group->add(*total, part) : part;
  }

 private:
  static constexpr size_t kLanes = 8, kMostColumns = 8;

  struct Base {
    size_t uses = 0;
    pairing::Fixed<K> comb;
  };
  // Rows of one shape, and the sum that each is a part of.
  struct Batch {
    std::vector<pairing::Column<K>> columns;
    std::vector<size_t> owners;
  };

  // A long sum is cut into rows. Wide rows share more doublings, but there must be enough rows to
  // fill the lanes that G1 has with IFMA.
  Batches(Context& context, std::span<const Link<K>> sums) {
    for (const Link<K>& sum : sums) {
      for (const auto& [base, k] : sum->terms)
        if (std::holds_alternative<Scalar>(k)) ++bases_[base.get()].uses;
    }
    size_t without_comb = 0;
    for (auto& [node, base] : bases_) {
      base.comb = comb_for(*node, base.uses);
      if (!base.comb) without_comb += base.uses;
    }
    if (K == kG1Width && context.has_ifma() && without_comb >= kLanes)
      width_ = std::min(without_comb / kLanes, kMostColumns);
  }

  void add(size_t owner, const Node<K>& sum) {
    std::vector<const Multiple<K>*> row;
    for (const Multiple<K>& term : sum.terms) {
      if (!std::holds_alternative<Scalar>(term.k)) continue;
      if (const pairing::Fixed<K>& comb = bases_[term.base.get()].comb) {
        add_row(owner, comb, std::array{&term});
        continue;
      }
      row.push_back(&term);
      if (row.size() == width_) add_row(owner, nullptr, std::exchange(row, {}));
    }
    if (!row.empty()) add_row(owner, nullptr, row);
  }

  void add_row(size_t owner, const pairing::Fixed<K>& comb,
               std::span<const Multiple<K>* const> row) {
    Batch& batch = by_shape_[{comb.get(), row.size()}];
    batch.columns.resize(row.size(), {std::vector<Scalar>(), comb});
    batch.owners.push_back(owner);
    for (size_t i = 0; i < row.size(); ++i) {
      batch.columns[i].k.push_back(std::get<Scalar>(row[i]->k));
      if (!comb) batch.columns[i].points.push_back(*row[i]->base->value);
    }
  }

  size_t width_ = kMostColumns;
  std::unordered_map<Node<K>*, Base> bases_;
  std::map<std::pair<const void*, size_t>, Batch> by_shape_;
};

}  // namespace abebench::python
