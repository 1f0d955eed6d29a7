// Many additions of affine points with one inversion. Each takes 7 products, where a mixed addition
// takes 12. They are complete, and in constant time.
#pragma once

#include "abebench/pairing/point.h"

namespace abebench::pairing {

// In: 1 / (q.x - p.x), or 1 / p.y for a tangent, or 0 if there is no such line.
template <class F>
Affine<F> add_affine(const Affine<F>& p, const Affine<F>& q, Mask tangent, const F& over_run) {
  const F xx = square(p.x), slope = select(tangent, xx + half(xx), q.y - p.y) * over_run;
  const F x = square(slope) - p.x - q.x, y = slope * (p.x - x) - p.y;
  const Mask only_q = where_zero(p.y), only_p = where_zero(q.y), opposite = where_zero(over_run);
  const auto choose = [&](const F& of_p, const F& of_q, const F& of_sum) {
    return select(only_q, of_q, select(only_p, of_p, select(opposite, over_run, of_sum)));
  };
  return {choose(p.x, q.x, x), choose(p.y, q.y, y)};
}

// Lists of points, all of one length.
template <class F>
using Rails = SecretVector<SecretVector<Affine<F>>>;

// Within each set, adds one rail to another, point by point. It goes on while a round has at least
// `least` additions in all.
template <class F>
void merge_rails(std::span<Rails<F>* const> sets, size_t least) {
  for (;;) {
    std::vector<std::pair<Affine<F>*, const Affine<F>*>> pairs;
    for (Rails<F>* rails : sets) {
      for (size_t j = 0; j < rails->size() / 2; ++j) {
        for (size_t i = 0; i < (*rails)[j].size(); ++i)
          pairs.emplace_back(&(*rails)[j][i], &rails->rbegin()[j][i]);
      }
    }
    if (pairs.size() < least) return;
    SecretVector<F> runs;
    SecretVector<Mask> tangents;
    runs.reserve(pairs.size());
    for (const auto& [p, q] : pairs) {
      const F dx = q->x - p->x;
      tangents.push_back(where_zero(dx) & where_equal(p->y, q->y));
      runs.push_back(select(tangents.back(), p->y, dx));
    }
    invert_all<F>(runs);
    for (size_t i = 0; i < pairs.size(); ++i)
      *pairs[i].first = add_affine(*pairs[i].first, *pairs[i].second, tangents[i], runs[i]);
    for (Rails<F>* rails : sets) rails->resize((rails->size() + 1) / 2);
  }
}

}  // namespace abebench::pairing
