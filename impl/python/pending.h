// Elements as formulas that are evaluated later, many together. Python's lock guards all of this:
// nothing here releases it, and only settle() lets Python code run, between two attempts.
#pragma once

#include <tuple>

#include "abebench/pairing/tally.h"
#include "exponent.h"

namespace abebench::python {

using pairing::Curve, pairing::Element, pairing::Groups, pairing::Scalar;
using pairing::kG1Width, pairing::kG2Width, pairing::kGtWidth;

// A small public integer, or any scalar. Like the library, the evaluator writes all three groups
// additively.
using Factor = std::variant<int32_t, InZr>;

inline bool is_unit(const Factor& k) {
  const int32_t* small = std::get_if<int32_t>(&k);
  return small && (*small == 1 || *small == -1);
}

template <size_t K>
struct Node;
template <size_t K>
using Link = std::shared_ptr<Node<K>>;

template <size_t K>
struct Multiple {
  Link<K> base;
  Factor k;
};

struct Pair {
  Link<kG1Width> p;
  Link<kG2Width> q;
};

struct HashInput {
  std::string tag, message;
};

// The elements that may meet in a formula, and those of them that are pending.
class Context {
 public:
  // These live as long as the program, and so must the groups.
  static Context& of(const Groups& groups);
  // One with the same arithmetic, which counts.
  Context& counting();

  template <size_t K>
  const pairing::Group<K>& group() const {
    return std::get<const pairing::Group<K>&>(std::tie(groups.g1(), groups.g2(), groups.gt()));
  }
  // Oldest first, so that each comes after its operands.
  template <size_t K>
  std::vector<std::weak_ptr<Node<K>>>& pending() {
    return std::get<Queue<K>>(pending_);
  }
  bool has_ifma() const { return groups.backend() == Backend::avx512; }

  // Evaluates all that is pending and alive. Ctrl-C ends it, and leaves the rest pending.
  void settle();
  static void settle_all();

  // The operations of the formulas as they were written, and those that evaluating them took.
  struct Counts {
    pairing::Tally written;
    pairing::CountingGroups done;
  };

  const Groups& groups;
  Counts* counts = nullptr;

 private:
  template <size_t K>
  using Queue = std::vector<std::weak_ptr<Node<K>>>;

  explicit Context(const Groups& groups) : groups(groups) {}

  std::tuple<Queue<kG1Width>, Queue<kG2Width>, Queue<kGtWidth>> pending_;
  Context* counting_ = nullptr;
};

// What has been precomputed for an element, and how often it could have served.
template <class Table>
struct Cache {
  std::shared_ptr<const Table> table;
  size_t uses = 0;
};

// Until it has a value, it stands for a hash, or for the sum of its terms and its pairings.
template <size_t K>
struct Node {
  explicit Node(Context& context) : context(context) {}
  // Frees a long chain by a loop.
  ~Node() {
    while (!terms.empty()) {
      const Link<K> base = std::move(terms.back().base);
      terms.pop_back();
      if (base.use_count() != 1) continue;
      std::ranges::move(base->terms, std::back_inserter(terms));
      base->terms.clear();
    }
  }

  bool is_sum() const { return !value && !hash; }

  const Element<K>& evaluated() {
    if (!value) context.settle();
    return *value;
  }

  void resolve(const Element<K>& result) {
    value = result;
    terms = std::vector<Multiple<K>>();
    pairs = std::vector<Pair>();
    hash.reset();
  }

  Context& context;
  std::optional<Element<K>> value;
  std::vector<Multiple<K>> terms;
  std::vector<Pair> pairs;
  std::unique_ptr<HashInput> hash;
  // What it would add to take a multiple of each part in place of one of the sum; see kOneMultiple.
  size_t spread = 0;
  size_t level = 0;  // How many multiples by scalars it waits for, one after another.
  Cache<pairing::Comb<K>> comb;
  Cache<pairing::Lines> lines;
};

// The spread of one more multiple. That of a pairing is 1: its multiple is taken in G1, and spares
// a final exponentiation and a power in GT.
inline constexpr size_t kOneMultiple = 8;

template <size_t K>
Link<K> known(Context& context, const Element<K>& value) {
  Link<K> node = std::make_shared<Node<K>>(context);
  node->value = value;
  return node;
}

// An empty sum, which the caller fills in.
template <size_t K>
Link<K> enqueue(Context& context) {
  Link<K> node = std::make_shared<Node<K>>(context);
  context.pending<K>().push_back(node);
  return node;
}

}  // namespace abebench::python
