// Boolean formulas as circuits of two-input gates, each with at most one product.
#pragma once

#include <cstddef>
#include <vector>

#include "abebench/policy/formula.h"

namespace abebench::policy {

// A gate computes constant + l_factor l + r_factor r + product l r from the bits l and r on its
// wires `left` and `right`. Every function of two bits has this form.
struct Gate {
  bool operator()(bool l, bool r) const {
    return constant + l_factor * l + r_factor * r + product * l * r;
  }

  size_t left, right;
  int constant, l_factor, r_factor, product;
};

// Wire 0 is the constant 1, wires 1 to inputs() are the attributes, and each gate makes the next.
// The last is the output. A gate's wire feeds one other gate, so the gates form a tree.
//
// In lattice schemes a product multiplies the noise of its right input, and only adds that of its
// left. So depth counts right inputs alone, and a chain that grows on its left stays shallow.
class Circuit {
 public:
  // The output is 0 exactly where the policy accepts. Input i is names[i - 1] of the policy, or of
  // `universe` if that is given. Throws InvalidArgument if the universe lacks one of the names, and
  // for a threshold gate.
  static Circuit compile(const Policy& policy);
  static Circuit compile(const Policy& policy, const std::vector<std::string>& universe);
  // Algorithm 7 of the KP-ABE paper. Throws InvalidArgument for no inputs.
  static Circuit nand_tree(size_t inputs);

  size_t inputs() const { return inputs_; }
  const std::vector<Gate>& gates() const { return gates_; }
  size_t output() const { return inputs_ + gates_.size(); }
  bool is_gate(size_t wire) const { return wire > inputs_; }
  const Gate& gate(size_t wire) const { return gates_.at(wire - inputs_ - 1); }
  size_t depth(size_t wire) const { return depths_.at(wire); }

  // The value on every wire. Throws InvalidArgument unless x has one value for each input.
  std::vector<bool> evaluate(const std::vector<bool>& x) const;
  // The gates' wires, each after its inputs, in an order that keeps few of them alive at once.
  std::vector<size_t> schedule() const;

 private:
  struct Literal {
    size_t wire;
    bool negated;
  };

  explicit Circuit(size_t inputs) : inputs_(inputs), depths_(inputs + 1) {}
  template <class Function>
  size_t add(size_t left, size_t right, Function function);
  Literal add(const Formula& formula, const std::vector<size_t>& wires);

  size_t inputs_;
  std::vector<Gate> gates_;
  std::vector<size_t> depths_;
};

}  // namespace abebench::policy
