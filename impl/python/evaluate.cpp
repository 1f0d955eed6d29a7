#include "evaluate.h"

#include "abebench/core/interrupt.h"
#include "batches.h"
#include "flatten.h"

namespace abebench::python {
namespace {

void evaluate_hashes(const Groups& groups, const std::vector<Link<kG1Width>>& nodes) {
  std::map<std::string, std::vector<Node<kG1Width>*>> by_tag;
  for (const Link<kG1Width>& node : nodes)
    if (node->hash) by_tag[node->hash->tag].push_back(node.get());
  for (const auto& [tag, all] : by_tag) {
    std::vector<std::string> messages;
    for (const Node<kG1Width>* node : all) messages.push_back(node->hash->message);
    const std::vector<pairing::G1> points = groups.hash_to_curve(tag, messages);
    for (size_t i = 0; i < all.size(); ++i) all[i]->resolve(points[i]);
  }
}

// Turns the pairings of each sum into one term, by one Miller loop and one final exponentiation.
void evaluate_pairings(Context& context, const std::vector<Link<kGtWidth>>& sums) {
  struct Argument {
    size_t uses = 0;
    std::shared_ptr<const pairing::Lines> lines;
  };
  std::unordered_map<Link<kG2Width>, Argument> arguments;
  for (const Link<kGtWidth>& sum : sums)
    for (const Pair& pair : sum->pairs) ++arguments[pair.q].uses;
  for (auto& [q, argument] : arguments) argument.lines = lines_for(*q, argument.uses);

  for (const Link<kGtWidth>& sum : sums) {
    if (sum->pairs.empty()) continue;
    Interruptible::poll();
    std::vector<pairing::Term> terms;
    for (const auto& [p, q] : sum->pairs) {
      terms.push_back({*p->value, &*q->value});
      if (const auto& lines = arguments[q].lines) terms.back().q = lines.get();
    }
    sum->terms.push_back({known(context, context.groups.pair(terms)), 1});
    sum->pairs.clear();
  }
}

// The multiples by scalars of one level depend only on lower levels, so they can go together.
template <size_t K>
std::vector<std::vector<Link<K>>> by_level(std::vector<Link<K>> nodes) {
  std::vector<std::vector<Link<K>>> levels;
  for (Link<K>& node : nodes) {
    if (node->value) continue;
    node->level = 0;
    for (const auto& [base, k] : node->terms) {
      const size_t ready = base->value ? 0 : base->level;
      node->level = std::max(node->level, ready + std::holds_alternative<InZr>(k));
    }
    if (levels.size() <= node->level) levels.resize(node->level + 1);
    levels[node->level].push_back(std::move(node));
  }
  return levels;
}

template <size_t K>
void evaluate_sums(Context& context, std::vector<Link<K>> nodes) {
  const pairing::Group<K>& group = context.group<K>();
  for (const std::vector<Link<K>>& sums : by_level(std::move(nodes))) {
    auto totals = Batches<K>::totals(context, sums);
    for (size_t i = 0; i < sums.size(); ++i) {
      for (const auto& [base, k] : sums[i]->terms) {
        if (const int32_t* small = std::get_if<int32_t>(&k))
          Batches<K>::accumulate(totals[i], group.multiply(*base->value, *small));
      }
      sums[i]->resolve(*totals[i]);
    }
  }
}

// Makes the points that are still alive affine, as the schemes in C++ leave theirs. A lone point
// has no inversion to share, and stays as a lone multiple in C++ does.
template <size_t K>
void normalise_survivors(Context& context) {
  std::vector<Element<K>*> alive;
  for (const auto& each : context.pending<K>())
    if (const Link<K> node = each.lock()) alive.push_back(&*node->value);
  if (alive.size() > 1) context.group<K>().normalise(alive);
  context.pending<K>().clear();
}

}  // namespace

// GT is flattened first, because its pairings give G1 new sums.
void evaluate(Context& context) {
  auto in_gt = flatten_all<kGtWidth>(context);
  auto in_g1 = flatten_all<kG1Width>(context);
  evaluate_hashes(context.groups, in_g1);
  evaluate_sums(context, std::move(in_g1));
  evaluate_sums(context, flatten_all<kG2Width>(context));
  evaluate_pairings(context, in_gt);
  evaluate_sums(context, std::move(in_gt));
  context.pending<kGtWidth>().clear();
  normalise_survivors<kG1Width>(context);
  normalise_survivors<kG2Width>(context);
}

}  // namespace abebench::python
