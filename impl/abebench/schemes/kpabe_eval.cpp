// The numbers of sections, equations and algorithms are those of the KP-ABE paper.
// EvalPK and EvalCT (Section VI). With G Psi = -B_l, the product of two wires has
//
//   B = B_r Psi        C = x_r C_l + C_r Psi
//
// and sums of wires have the sums of their rows.
#include <algorithm>

#include "abebench/core/error.h"
#include "abebench/schemes/kpabe.h"

namespace abebench::kpabe {
namespace {

using Slot = RowMachine::Slot;

struct Request {
  const Attributes* x;  // With C, for EvalCT.
  Rows* C;
  Rows* gate_keys;
  bool fixed;  // Whether the gate keys are read, in place of EvalPK.
  const Observer& observer;
};

// The sum that gives a gate's row. `left_factor` is all that multiplies the left wire's own row.
RowMachine::Sum gate_sum(const policy::Gate& gate, int left_factor, const Slot& one,
                         const Slot& left, const Slot& right) {
  RowMachine::Sum sum{
      gate.product, right, {{gate.constant, one}, {left_factor, left}, {gate.r_factor, right}}};
  std::erase_if(sum.addends, [](const auto& addend) { return addend.factor == 0; });
  return sum;
}

// The rows C_i of the attributes. One that a later gate reads too stays in the machine, if that has
// room.
class Inputs {
 public:
  Inputs(RowMachine& machine, const Circuit& f, Rows* C)
      : machine_(machine), C_(C), reads_(f.output() + 1), kept_(f.inputs() + 1) {
    for (const policy::Gate& gate : f.gates()) ++reads_[gate.left], ++reads_[gate.right];
    ++reads_[0];
  }

  Slot take(size_t wire) {
    if (!C_) return nullptr;
    const Slot row = kept_[wire] ? kept_[wire] : C_->load(machine_, wire);
    kept_[wire] = --reads_[wire] > 0 && (kept_[wire] || machine_.has_room()) ? row : nullptr;
    return row;
  }

 private:
  RowMachine& machine_;
  Rows* C_;
  std::vector<int> reads_;
  std::vector<Slot> kept_;
};

// EvalPK and EvalCT of Section V-C, in one pass. The gates go depth first, and an attribute's rows
// are made or loaded only when a gate reads them.
Wire evaluate(const Context& context, const Circuit& f, const Request& request) {
  RowMachine& machine = context.machine;
  require(machine.shape() == context.params.shape(), "the machine was made for other parameters");
  require(f.inputs() == context.params.attributes(),
          "the circuit must have an input for each attribute");
  const auto values = request.C ? f.evaluate(*request.x) : std::vector<bool>();
  std::map<size_t, Wire> waiting;
  Inputs inputs(machine, f, request.C);
  const auto take = [&](size_t wire, bool needs_B) {
    if (f.is_gate(wire)) return std::move(waiting.extract(wire).mapped());
    return Wire{needs_B ? machine.expand(context.pub.seed, wire, false) : nullptr,
                inputs.take(wire)};
  };
  std::optional<Outbox> new_keys;
  if (request.gate_keys && !request.fixed)
    new_keys.emplace(machine, *request.gate_keys, context.threads);

  const Wire one = take(0, !request.fixed);
  size_t keys = 0;
  for (const size_t wire : f.schedule()) {
    const policy::Gate& gate = f.gate(wire);
    Wire left = take(gate.left, true), out;
    const Wire right = take(gate.right, !request.fixed);
    // A gate key is the B of a left input, unless the seed gives that.
    if (f.is_gate(gate.left) && request.fixed) left.B = request.gate_keys->load(machine, keys++);
    if (f.is_gate(gate.left) && new_keys) new_keys->send(keys++, left.B);

    std::vector<RowMachine::Sum> sums;
    if (!request.fixed) sums.push_back(gate_sum(gate, gate.l_factor, one.B, left.B, right.B));
    if (request.C) {
      sums.push_back(gate_sum(gate, gate.l_factor + gate.product * values[gate.right], one.C,
                              left.C, right.C));
    }
    const std::vector<Slot> rows = machine.multiply(left.B, sums);
    if (!request.fixed) out.B = rows.front();
    if (request.C) out.C = rows.back();
    if (request.observer) request.observer(wire, out);
    waiting[wire] = std::move(out);
  }
  if (new_keys) new_keys->flush();
  return take(f.output(), !request.fixed);
}

Row result(const Context& context, const Slot& slot) {
  return transformed(context, *context.machine.fetch(slot));
}

}  // namespace

size_t gate_key_count(const Circuit& f) {
  return std::ranges::count_if(f.gates(),
                               [&](const policy::Gate& gate) { return f.is_gate(gate.left); });
}

Row eval_pk(const Context& context, const Circuit& f, Rows* gate_keys) {
  return result(context, evaluate(context, f, {nullptr, nullptr, gate_keys, false, {}}).B);
}

Evaluated eval_changing(const Context& context, const Circuit& f, const Attributes& x, Rows& C,
                        Rows* gate_keys, const Observer& observer) {
  const Wire out = evaluate(context, f, {&x, &C, gate_keys, false, observer});
  return {result(context, out.B), result(context, out.C)};
}

Row eval_fixed(const Context& context, const Circuit& f, const Attributes& x, Rows& C,
               Rows& gate_keys) {
  return result(context, evaluate(context, f, {&x, &C, &gate_keys, true, {}}).C);
}

}  // namespace abebench::kpabe
