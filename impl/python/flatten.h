// Rewrites pending formulas as few long sums. A sum that only one other refers to is absorbed into
// that one, and never gets a value. A shared one is evaluated once, so the work stays linear.
#pragma once

#include <unordered_map>

#include "pending.h"

namespace abebench::python {

inline Factor times(Curve curve, const Factor& a, const Factor& b) {
  const int32_t *x = std::get_if<int32_t>(&a), *y = std::get_if<int32_t>(&b);
  if (x && y) {
    const int64_t product = int64_t{*x} * *y;
    if (std::abs(product) <= INT32_MAX) return static_cast<int32_t>(product);
    return InZr{{curve, product}, true};
  }
  if (y) return times(curve, b, a);
  if (x && *x == 1) return b;
  const InZr first = x ? InZr{{curve, *x}, true} : std::get<InZr>(a);
  const InZr& second = std::get<InZr>(b);
  return InZr{first.value * second.value, first.is_public && second.is_public};
}

// Gathers multiples of pairings as one pairing for each point of G2: a e(p, q) + b e(r, q) is
// e(a p + b r, q). The sums in G1 are new pending elements.
class PairsByPoint {
 public:
  void add(std::vector<Pair> pairs, const Factor& k) {
    for (auto& [p, q] : pairs) {
      const auto [place, is_new] = places_.try_emplace(q.get(), gathered.size());
      if (is_new) gathered.push_back({enqueue<kG1Width>(p->context), std::move(q)});
      gathered[place->second].p->terms.push_back({std::move(p), k});
    }
  }

  std::vector<Pair> gathered;

 private:
  std::unordered_map<const Node<kG2Width>*, size_t> places_;
};

template <size_t K>
void flatten(Node<K>& sum) {
  const Curve curve = sum.context.groups.curve();
  std::vector<Multiple<K>> open = std::exchange(sum.terms, {});
  PairsByPoint pairs;
  pairs.add(std::move(sum.pairs), 1);
  while (!open.empty()) {
    Multiple<K> term = std::move(open.back());
    open.pop_back();
    Node<K>& part = *term.base;
    const bool is_cheap = is_unit(term.k) || part.spread <= kOneMultiple;
    if (term.base.use_count() > 1 || !part.is_sum() || !is_cheap) {
      sum.terms.push_back(std::move(term));
      continue;
    }
    for (auto& [base, k] : std::exchange(part.terms, {}))
      open.push_back({std::move(base), times(curve, term.k, k)});
    pairs.add(std::move(part.pairs), term.k);
  }
  sum.pairs = std::move(pairs.gathered);
}

// Gives those that need a value, each after its operands.
template <size_t K>
std::vector<Link<K>> flatten_all(Context& context) {
  std::vector<Link<K>> needed;
  const auto& pending = context.pending<K>();
  for (size_t i = pending.size(); i-- > 0;) {
    Link<K> node = pending[i].lock();
    if (!node || node->value) continue;
    if (node->is_sum()) flatten(*node);
    needed.push_back(std::move(node));
  }
  std::ranges::reverse(needed);
  return needed;
}

}  // namespace abebench::python
