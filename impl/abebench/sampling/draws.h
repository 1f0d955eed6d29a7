// How a sampler takes its independent draws: in turn from one stream, or split over threads.
#pragma once

#include <algorithm>

#include "abebench/core/parallel.h"
#include "abebench/core/rng.h"

namespace abebench {

// Both ways give the same distribution, but not the same values. When split, the values do not
// depend on the number of threads.
class Draws {
 public:
  explicit Draws(Rng& rng) : rng_(rng) {}
  Draws(Rng& rng, size_t threads) : rng_(rng), threads_(threads), split_(true) {}

  Rng& rng() const { return rng_; }
  size_t threads() const { return threads_; }
  // Into how many parts to cut `size` things, if a part should have about `grain` of them.
  size_t parts(size_t size, size_t grain) const {
    return split_ ? std::max<size_t>(size / grain, 1) : 1;
  }

  // Calls draw(index, stream) for each index below `count`.
  template <class Draw>
  void each(size_t count, Draw draw) const {
    if (!split_) {
      for (size_t index = 0; index < count; ++index) draw(index, rng_);
      return;
    }
    Digest key;
    rng_.fill(key);
    parallel_for(threads_, count, [&](size_t index, size_t) {
      Rng stream(key, index);
      draw(index, stream);
    });
  }

  // The sum of term(part) over parts that make up `size` things, always in the same order.
  template <class Term>
  auto sum(size_t size, Term term) const {
    constexpr size_t kGrain = 4;
    const size_t count = parts(size, kGrain);
    auto terms =
        parallel_map(threads_, count, [&](size_t i) { return term(Part(size, count, i)); });
    for (size_t i = 1; i < count; ++i) terms[0] += terms[i];
    return std::move(terms[0]);
  }

 private:
  Rng& rng_;
  size_t threads_ = 1;
  bool split_ = false;
};

}  // namespace abebench
