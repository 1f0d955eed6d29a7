#include "abebench/policy/circuit.h"

#include <algorithm>
#include <functional>

#include "abebench/core/error.h"

namespace abebench::policy {

template <class Function>
size_t Circuit::add(size_t left, size_t right, Function function) {
  const int f00 = function(false, false), f10 = function(true, false), f01 = function(false, true);
  const int product = function(true, true) - f10 - f01 + f00;
  gates_.push_back({left, right, f00, f10 - f00, f01 - f00, product});
  depths_.push_back(std::max(depths_[left], depths_[right] + (product != 0)));
  return output();
}

// Negations cost nothing: they go into the next gate's factors.
Circuit::Literal Circuit::add(const Formula& formula, const std::vector<size_t>& wires) {
  using Kind = Formula::Kind;
  if (formula.kind == Kind::attribute) return {wires[formula.attribute], false};
  require(formula.kind != Kind::threshold, "a circuit has no 'K of' gates; use 'and' and 'or'");
  std::vector<Literal> operands;
  for (const Formula& operand : formula.operands) operands.push_back(add(operand, wires));
  if (formula.kind == Kind::negation) return {operands[0].wire, !operands[0].negated};

  // The deepest operand starts the chain, where its noise is never multiplied again.
  std::ranges::stable_sort(operands, std::greater(), [&](Literal l) { return depths_[l.wire]; });
  Literal chain = operands[0];
  for (size_t i = 1; i < operands.size(); ++i) {
    const auto function = [&](bool l, bool r) {
      const int count = (l != chain.negated) + (r != operands[i].negated);
      return formula.kind == Kind::all   ? count == 2
             : formula.kind == Kind::any ? count > 0
                                         : count == 1;
    };
    chain = {add(chain.wire, operands[i].wire, function), false};
  }
  return chain;
}

Circuit Circuit::compile(const Policy& policy) { return compile(policy, policy.names); }

Circuit Circuit::compile(const Policy& policy, const std::vector<std::string>& universe) {
  std::vector<size_t> wires;
  for (const std::string& name : policy.names) {
    wires.push_back(std::ranges::find(universe, name) - universe.begin() + 1);
    if (wires.back() > universe.size())
      throw InvalidArgument("the attribute '" + name + "' is unknown");
  }
  Circuit circuit(universe.size());
  const Literal root = circuit.add(policy.formula, wires);
  if (!circuit.is_gate(root.wire))
    circuit.add(root.wire, root.wire, [](bool l, bool) { return l; });
  if (!root.negated) {
    Gate& g = circuit.gates_.back();
    g = {g.left, g.right, 1 - g.constant, -g.l_factor, -g.r_factor, -g.product};
  }
  return circuit;
}

Circuit Circuit::nand_tree(size_t inputs) {
  require(inputs >= 1, "a circuit needs an input");
  Circuit circuit(inputs);
  if (inputs == 1) circuit.add(1, 1, [](bool l, bool) { return !l; });
  for (size_t i = 1; i < inputs; ++i)
    circuit.add(2 * i - 1, 2 * i, [](bool l, bool r) { return !(l && r); });
  return circuit;
}

std::vector<bool> Circuit::evaluate(const std::vector<bool>& x) const {
  require(x.size() == inputs_, "there must be one value for each attribute");
  std::vector<bool> values = {true};
  values.insert(values.end(), x.begin(), x.end());
  for (const Gate& g : gates_) values.push_back(g(values[g.left], values[g.right]));
  return values;
}

// The order is depth first, left before right. A wire then waits only while a right input is being
// computed, so at most depth() wait at once. It is built backwards, which needs no recursion.
std::vector<size_t> Circuit::schedule() const {
  std::vector<size_t> order, pending = {output()};
  while (!pending.empty()) {
    const Gate& g = gate(order.emplace_back(pending.back()));
    pending.pop_back();
    for (const size_t wire : {g.left, g.right}) {
      if (is_gate(wire)) pending.push_back(wire);
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace abebench::policy
