// The negacyclic transform over any field of field.h: modulo a prime, or over the complex numbers.
//
// The butterflies form a binary tree: node 1 is the whole vector, and node i splits its block with
// twiddle factor i into the blocks of nodes 2i and 2i + 1. The tree is walked depth first, so that
// a block stays in cache. A pass keeps 2^levels vectors in registers and takes them through that
// many levels. A leaf is 2^kLevels consecutive vectors; it goes on to the levels within a vector,
// where a perfect shuffle before each one brings the partners into matching lanes.
#pragma once

#include <bit>

#include "abebench/core/buffer.h"
#include "abebench/ring/simd/field.h"
#include "abebench/ring/twiddles.h"

#define ABEBENCH_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace abebench::ABEBENCH_BACKEND {

template <class F, int kLevels>
class Transform {
  using Word = typename F::Word;
  using V = typename F::V;

 public:
  static constexpr size_t kRadix = size_t{1} << kLevels, kLeafSize = kRadix * F::kLanes;

  // 1 on AVX-512 (if kLevels > 1), which has registers for twice as many vectors. The top pass
  // may then take one more level, and two leaves run side by side to hide each other's latency.
  static constexpr int kRoomy = HWY_TARGET == HWY_AVX3 && kLevels > 1;
  static constexpr size_t kMinSize = kLeafSize << kRoomy;

  // encode(factor, entry) writes one factor to a table. `reduces` says whether the forward
  // transform must reduce on its way, as far as its field leaves that to it.
  // In: at least kMinSize factors.
  template <class Factor, class Encode>
  Transform(const F& field, const Twiddles<Factor>& twiddles, Encode encode, bool reduces = false)
      : field_(field),
        n_(twiddles.forward.size()),
        reduces_(reduces),
        forward_((F::kTablePlanes - 1) * kTableStride + n_),
        inverse_(forward_.size()) {
    for (size_t i = 1; i < n_; ++i) {
      encode(twiddles.forward[i], &forward_[i]);
      encode(twiddles.inverse[i], &inverse_[i]);
    }
    const int above_leaves = std::countr_zero(n_ / kLeafSize);
    // A deferred reduction limits the top pass: see forward_blocks().
    const int most = F::kReduction == Reduction::deferred ? kLevels : kMaxTopLevels;
    top_levels_ = above_leaves;
    if (above_leaves > kMaxTopLevels) {
      while (top_levels_ > most) top_levels_ -= kLevels;
    }
    // There is no node 0, so its entry holds 1 / n. If there is a top pass, node 1's factor is also
    // scaled by 1 / n, which saves half of the final multiplications.
    encode(twiddles.scale, &inverse_[0]);
    if (top_levels_ > 0) encode(twiddles.scaled_top, &inverse_[1]);
  }

  size_t table_bytes() const { return 2 * F::kTablePlanes * n_ * sizeof(forward_[0]); }

  // In and out: canonical.
  void forward(Word* data) const { forward(data, InPlace{data, n_}); }
  void inverse(Word* data) const { inverse(data, InPlace{data, n_}); }

  // These two write the slots to `slots`, or read them from it, within the leaves, whose arithmetic
  // hides the wait for that memory. `data` holds the coefficients. `Slots` is a type like InPlace.
  template <class Slots>
  void forward(Word* data, const Slots& slots) const {
    forward_top<kMaxTopLevels>(data);
    const size_t blocks = size_t{1} << top_levels_;
    forward_blocks(data, n_ / blocks, blocks, blocks, reduces_ && kEach, slots);
  }

  template <class Slots>
  void inverse(Word* data, const Slots& slots) const {
    const size_t blocks = size_t{1} << top_levels_;
    inverse_blocks(data, n_ / blocks, blocks, blocks, slots);
    inverse_top<kMaxTopLevels>(data);
  }

 private:
  struct InPlace {
    // If false, a leaf skips the shuffle that puts its slots in bit-reversed order.
    static constexpr bool kOrdered = true;

    // from() is a view that starts at slot `first`, a multiple of kMinSize; get and put index that.
    HWY_INLINE InPlace from(size_t first) const { return {data + first, n}; }
    HWY_INLINE V get(size_t i) const { return F::load(data + i, n); }
    HWY_INLINE void put(size_t i, const V& v) const { F::store(v, data + i, n); }

    Word* data;
    size_t n;
  };

  static constexpr int kMaxTopLevels = kLevels + kRoomy;
  static constexpr bool kAsks = F::kReduction != Reduction::by_itself,
                        kEach = F::kReduction == Reduction::each_level;
  static_assert(!kAsks || (kLevels <= 3 && kLeafSize <= 64), "a leaf has at most six levels");

  // 2^kDepth vectors in registers, with the constants that their butterflies need. A Block is a
  // local variable, so the compiler knows that stores to `data` do not change it.
  template <int kDepth>
  struct Block {
    static constexpr size_t kCount = size_t{1} << kDepth;

    HWY_INLINE void load(const Word* from, size_t stride) {
      ABEBENCH_UNROLL
      for (size_t i = 0; i < kCount; ++i) v[i] = F::load(from + i * stride, n);
    }
    HWY_INLINE void store(Word* to, size_t stride) const {
      ABEBENCH_UNROLL
      for (size_t i = 0; i < kCount; ++i) F::store(v[i], to + i * stride, n);
    }

    // The levels between vectors, from kLevel on. The first reduces if kReduce, and the rest if
    // kLater.
    template <bool kReduce, bool kLater, int kLevel = 0>
    HWY_INLINE void forward_across(size_t node) {
      if constexpr (kLevel < kDepth) {
        constexpr size_t kGap = kCount >> (kLevel + 1);
        ABEBENCH_UNROLL
        for (size_t pair = 0; pair < kCount / 2; ++pair) {
          const size_t group = pair / kGap, i = pair + group * kGap;
          field.template forward<kReduce>(v[i], v[i + kGap], twiddle<1>(node << kLevel, group));
        }
        forward_across<kLater, kLater, kLevel + 1>(node);
      }
    }

    // Level kLevel runs last, and reduces if kReduce. The levels before it alternate, unless all
    // reduce. kFeeds says that its results go on to a level of this block that reduces.
    template <bool kReduce, int kLevel = 0, bool kFeeds = false>
    HWY_INLINE void inverse_across(size_t node) {
      if constexpr (kLevel < kDepth) {
        inverse_across<kEach || !kReduce, kLevel + 1, kEach && kReduce>(node);
        constexpr size_t kGap = kCount >> (kLevel + 1);
        ABEBENCH_UNROLL
        for (size_t pair = 0; pair < kCount / 2; ++pair) {
          const size_t group = pair / kGap, i = pair + group * kGap;
          const auto w = twiddle<1>(node << kLevel, group);
          if constexpr (kEach) {
            field.inverse(v[i], v[i + kGap], w,
                          {kReduce, kReduce && kGap > 1, kFeeds && group % 2 == 1});
          } else {
            field.template inverse<kReduce>(v[i], v[i + kGap], w);
          }
        }
      }
    }

    // The levels within vectors, from the one where a pair of vectors spans kNodes nodes.
    template <bool kOrdered, bool kReduce, size_t kNodes = 2>
    HWY_INLINE void forward_within(size_t node) {
      ABEBENCH_UNROLL
      for (size_t i = 0; i < kCount; i += 2) {
        if constexpr (kOrdered || kNodes <= F::kLanes) F::interleave(v[i], v[i + 1]);
        if constexpr (kNodes <= F::kLanes) {
          field.template forward<kReduce>(
              v[i], v[i + 1], twiddle<kNodes>(node * (kCount / 2 * kNodes), i / 2 * kNodes));
        }
      }
      if constexpr (kNodes <= F::kLanes) forward_within<kOrdered, kReduce, 2 * kNodes>(node);
    }

    template <bool kOrdered, bool kReduce, size_t kNodes = 2>
    HWY_INLINE void inverse_within(size_t node) {
      if constexpr (kNodes <= F::kLanes)
        inverse_within<kOrdered, kEach || !kReduce, 2 * kNodes>(node);
      ABEBENCH_UNROLL
      for (size_t i = 0; i < kCount; i += 2) {
        if constexpr (kNodes <= F::kLanes) {
          const auto w = twiddle<kNodes>(node * (kCount / 2 * kNodes), i / 2 * kNodes);
          if constexpr (kEach) {
            field.inverse(v[i], v[i + 1], w, {kNodes < F::kLanes, false, false});
          } else {
            field.template inverse<kReduce>(v[i], v[i + 1], w);
          }
        }
        if constexpr (kOrdered || kNodes <= F::kLanes) F::deinterleave(v[i], v[i + 1]);
      }
    }

    template <size_t kNodes>
    HWY_INLINE typename F::Twiddle twiddle(size_t first, size_t offset) const {
      return F::template twiddle<kNodes>(table + first + offset);
    }

    const F field;
    const typename F::TableWord* const table;
    const size_t n;
    V v[kCount] = {};
  };

  template <int kDepth, bool kReduce, bool kLater = kReduce && kEach>
  HWY_NOINLINE void forward_pass(Word* HWY_RESTRICT data, size_t size, size_t node) const {
    Block<kDepth> block{field_, forward_.data(), n_};
    const size_t stride = size >> kDepth;
    for (size_t i = 0; i < stride; i += F::kLanes) {
      block.load(data + i, stride);
      block.template forward_across<kReduce, kLater>(node);
      block.store(data + i, stride);
    }
  }

  // Runs `count` consecutive leaves.
  template <bool kReduce, class Slots>
  HWY_NOINLINE void forward_leaves(const Word* data, size_t node, size_t count,
                                   const Slots slots) const {
    Block<kLevels + kRoomy> block{field_, forward_.data(), n_};
    node >>= kRoomy;
    for (const size_t end = node + (count >> kRoomy); node < end; ++node, data += kMinSize) {
      block.load(data, F::kLanes);
      block.template forward_across<kReduce, kReduce && kEach, kRoomy>(node);
      block.template forward_within<Slots::kOrdered, kReduce && kEach>(node);
      const Slots out = slots.from(node * kMinSize - block.n);
      ABEBENCH_UNROLL
      for (size_t i = 0; i < block.kCount; ++i)
        out.put(i * F::kLanes, block.field.canonical(block.v[i]));
    }
  }

  template <int kDepth>
  HWY_INLINE void forward_top(Word* data) const {
    if constexpr (kDepth > 0) {
      if (top_levels_ != kDepth) return forward_top<kDepth - 1>(data);
      reduces_ ? forward_pass<kDepth, false, kEach>(data, n_, 1)
               : forward_pass<kDepth, false>(data, n_, 1);
    }
  }

  // Runs `count` consecutive blocks down to their leaves. The pass under the top one is within the
  // first six levels, so a deferred reduction is not yet due.
  template <class Slots>
  void forward_blocks(Word* data, size_t size, size_t node, size_t count, bool reduce,
                      const Slots& slots) const {
    if (size == kLeafSize) {
      return reduces_ ? forward_leaves<kAsks>(data, node, count, slots)
                      : forward_leaves<false>(data, node, count, slots);
    }
    for (const size_t end = node + count; node < end; ++node, data += size) {
      reduce ? forward_pass<kLevels, kAsks>(data, size, node)
             : forward_pass<kLevels, false>(data, size, node);
      forward_blocks(data, size / kRadix, node * kRadix, kRadix, reduces_, slots);
    }
  }

  // Every inverse pass ends on a level that reduces. The top one scales by 1 / n instead.
  template <int kDepth, bool kTop>
  HWY_NOINLINE void inverse_pass(Word* HWY_RESTRICT data, size_t size, size_t node) const {
    Block<kDepth> block{field_, inverse_.data(), n_};
    const size_t stride = size >> kDepth;
    for (size_t i = 0; i < stride; i += F::kLanes) {
      block.load(data + i, stride);
      block.template inverse_across<!kTop>(node);
      if constexpr (kTop) {
        ABEBENCH_UNROLL
        for (size_t j = 0; j < block.kCount; ++j) {
          V& v = block.v[j];
          if (2 * j < block.kCount) {
            v = block.field.scale(v, block.template twiddle<1>(0, 0));
          } else if constexpr (kEach) {
            v = block.field.canonical_product(v);
          } else {
            v = block.field.canonical(v);
          }
        }
      }
      block.store(data + i, stride);
    }
  }

  template <class Slots>
  HWY_NOINLINE void inverse_leaves(Word* data, size_t node, size_t count, const Slots slots) const {
    Block<kLevels + kRoomy> block{field_, inverse_.data(), n_};
    node >>= kRoomy;
    for (const size_t end = node + (count >> kRoomy); node < end; ++node, data += kMinSize) {
      const Slots in = slots.from(node * kMinSize - block.n);
      ABEBENCH_UNROLL
      for (size_t i = 0; i < block.kCount; ++i) block.v[i] = in.get(i * F::kLanes);
      block.template inverse_within<Slots::kOrdered, kEach || kLevels % 2 == 0>(node);
      block.template inverse_across<true, kRoomy>(node);
      block.store(data, F::kLanes);
    }
  }

  template <int kDepth>
  HWY_INLINE void inverse_top(Word* data) const {
    if (top_levels_ == kDepth) return inverse_pass<kDepth, true>(data, n_, 1);
    if constexpr (kDepth > 0) inverse_top<kDepth - 1>(data);
  }

  template <class Slots>
  void inverse_blocks(Word* data, size_t size, size_t node, size_t count,
                      const Slots& slots) const {
    if (size == kLeafSize) return inverse_leaves(data, node, count, slots);
    for (const size_t end = node + count; node < end; ++node, data += size) {
      inverse_blocks(data, size / kRadix, node * kRadix, kRadix, slots);
      inverse_pass<kLevels, false>(data, size, node);
    }
  }

  F field_;
  size_t n_;
  bool reduces_;
  int top_levels_;
  Buffer<typename F::TableWord> forward_, inverse_;
};

}  // namespace abebench::ABEBENCH_BACKEND
HWY_AFTER_NAMESPACE();
