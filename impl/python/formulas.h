// The operations on elements. Each checks its operands and is counted at once, and leaves the
// arithmetic pending.
#pragma once

#include "pending.h"

namespace abebench::python {

// Memory stays bounded, because all are evaluated when a group has this many.
inline constexpr size_t kMostPending = 1 << 13;

template <size_t K>
Link<K> new_formula(Context& context) {
  if (context.pending<K>().size() >= kMostPending) context.settle();
  return enqueue<K>(context);
}

inline void require_same(const Context& a, const Context& b) {
  require(&a == &b, "the elements belong to different curves or back ends");
}

template <size_t K>
void add_term(Node<K>& sum, const Link<K>& base, const Factor& k) {
  sum.terms.push_back({base, k});
  if (std::holds_alternative<InZr>(k)) return;  // A further factor only changes the scalar.
  sum.spread = std::min(sum.spread + (base->is_sum() ? base->spread : kOneMultiple), kMostPending);
}

// g + sign h. QuietWait gains nothing if both have values, but the sum is still to be made affine.
template <size_t K>
Link<K> sum_of(const Link<K>& g, const Link<K>& h, int32_t sign) {
  require_same(g->context, h->context);
  Link<K> sum = new_formula<K>(g->context);
  if (g->value && h->value) {
    const pairing::Group<K>& group = *g->value->group;
    sum->value = group.add(*g->value, sign == 1 ? *h->value : group.negate(*h->value));
    return sum;
  }
  sum->terms.reserve(2);
  add_term(*sum, g, 1);
  add_term(*sum, h, sign);
  return sum;
}

// A multiple by 0, 1 or -1 does not count. Only a context that counts looks at a secret's value.
template <size_t K>
void count_multiple(pairing::Tally& tally, const Factor& k) {
  const InZr* x = std::get_if<InZr>(&k);
  const bool is_free = x ? x->value * x->value * x->value == x->value : is_unit(k);
  (K == kG1Width ? tally.g1 : K == kG2Width ? tally.g2 : tally.gt).multiples += !is_free;
}

template <size_t K>
Link<K> multiple_of(const Link<K>& g, const Factor& k) {
  Context& context = g->context;
  if (const int32_t* small = std::get_if<int32_t>(&k)) {
    if (*small == 0) return known(context, context.group<K>().identity());
    if (*small == 1) return g;
  }
  if (context.counts) count_multiple<K>(context.counts->written, k);
  Link<K> multiple = new_formula<K>(context);
  add_term(*multiple, g, k);
  return multiple;
}

// In: there is a pair.
inline Link<kGtWidth> pairings_of(std::vector<Pair> pairs) {
  Context& context = pairs[0].p->context;
  for (const auto& [p, q] : pairs) {
    require_same(context, p->context);
    require_same(context, q->context);
  }
  if (context.counts) {
    context.counts->written.miller_loops += pairs.size();
    ++context.counts->written.final_exponentiations;
  }
  Link<kGtWidth> product = new_formula<kGtWidth>(context);
  product->spread = pairs.size();
  product->pairs = std::move(pairs);
  return product;
}

// An empty tag must raise now, and a long input is not worth keeping.
inline Link<kG1Width> hash_in_g1(Context& context, HashInput input) {
  constexpr size_t kLongestKept = 1024;
  Link<kG1Width> hash;
  if (input.tag.empty() || input.tag.size() + input.message.size() > kLongestKept) {
    hash = known(context, context.groups.hash_to_curve(input.tag, {&input.message, 1})[0]);
  } else {
    hash = new_formula<kG1Width>(context);
    hash->hash = std::make_unique<HashInput>(std::move(input));
  }
  if (context.counts) ++context.counts->written.hashes;
  return hash;
}

// The library has no batches of these.
inline Link<kG2Width> hash_in_g2(Context& context, const HashInput& input) {
  const pairing::G2 hash = context.groups.hash_to_twist(input.tag, input.message);
  if (context.counts) ++context.counts->written.hashes_to_g2;
  return known(context, hash);
}

}  // namespace abebench::python
