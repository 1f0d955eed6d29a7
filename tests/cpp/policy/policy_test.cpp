#include <set>

#include "abebench/core/error.h"
#include "abebench/policy/circuit.h"
#include "abebench/sampling/uniform.h"
#include "support.h"

namespace abebench::policy {
namespace {

// A character for each assignment, in counting order with the first name lowest. The circuit must
// agree.
std::string truth_table(std::string_view text) {
  const Policy policy = parse(text);
  const Circuit circuit = Circuit::compile(policy);
  std::string table;
  for (size_t bits = 0; bits >> policy.names.size() == 0; ++bits) {
    std::vector<bool> x;
    for (size_t i = 0; i < policy.names.size(); ++i) x.push_back(bits >> i & 1);
    table += policy.accepts(x) ? '1' : '0';
    EXPECT_NE(circuit.evaluate(x).back(), policy.accepts(x)) << text;
  }
  return table;
}

std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const InvalidArgument& error) {
    return error.what();
  }
  return "no error";
}

size_t depth_of(const std::string& text) {
  const Circuit circuit = Circuit::compile(parse(text));
  return circuit.depth(circuit.output());
}

TEST(Policy, BindsNotThenAndThenXorThenOr) {
  EXPECT_EQ(truth_table("a and b or c"), "00011111");
  EXPECT_EQ(truth_table("a OR b AND c"), "01010111");
  EXPECT_EQ(truth_table("!a&b"), "0010");
  EXPECT_EQ(truth_table("a ^ b & c"), "01010110");
  EXPECT_EQ(truth_table("a | b xor c"), "01111101");
  EXPECT_EQ(truth_table("not (a xor b xor c)"), "10010110");
  EXPECT_EQ(truth_table("(a and b) or (c and b)"), "00010011");
  EXPECT_EQ(truth_table("not not a"), "01");
  EXPECT_EQ(truth_table("NOT\ta\r\n"), "10");
}

TEST(Policy, TakesWholeWordsAsNames) {
  EXPECT_EQ(parse("uni_staff and lab_2 or android or order or A or a").names,
            (std::vector<std::string>{"uni_staff", "lab_2", "android", "order", "A", "a"}));
  EXPECT_EQ(parse("\"head (of) lab\" & \"and\" & Savaş & a@b.org").names,
            (std::vector<std::string>{"head (of) lab", "and", "Savaş", "a@b.org"}));
}

TEST(Policy, PointsAtTheColumnOfAFault) {
  EXPECT_EQ(error_of(""), "policy, column 1: expected an attribute");
  EXPECT_EQ(error_of("é and or b"), "policy, column 7: expected an attribute");
  EXPECT_EQ(error_of("(a or b"), "policy, column 8: expected ')'");
  EXPECT_EQ(error_of("a b"), "policy, column 3: expected 'and', 'or', 'xor' or the end");
  EXPECT_EQ(error_of("a or \"b"), "policy, column 6: this quote is not closed");
  EXPECT_EQ(error_of(std::string(100'000, '(')),
            "policy, column 102: the nesting is deeper than 100");
  EXPECT_EQ(error_of(std::string(100'000, '!')),
            "policy, column 102: the nesting is deeper than 100");
  EXPECT_THROW(Circuit::compile(parse("a or c"), {"a", "b"}), InvalidArgument);
}

TEST(Policy, RandomTextIsRefusedOrCompilesToWhatItMeans) {
  Rng rng = Rng::from_seed("policies");
  const std::vector<std::string> operands = {"a ", "b ", "c ", "d ", "not ", "(", "(", "\""};
  const std::vector<std::string> joints = {"and ", "or ", "xor ", "& ",
                                           ")",    ")",   ")",    std::string(1, '\0')};
  size_t parsed = 0;
  for (size_t trial = 0; trial < 20'000; ++trial) {
    std::string text;
    bool wants_operand = true;
    for (const int64_t pick : sample_below(1 + trial % 16, 8, rng)) {
      text += (wants_operand ? operands : joints)[pick];
      wants_operand ^= pick < 4;
    }
    if (error_of(text) == "no error") parsed += !truth_table(text).empty();
  }
  EXPECT_GT(parsed, 1000u);
}

TEST(Circuit, ChainsKeepWidePoliciesShallow) {
  std::string all = "x0";
  for (int i = 1; i < 100; ++i) all += " and x" + std::to_string(i);
  EXPECT_EQ(depth_of("not a"), 0u);
  EXPECT_EQ(depth_of(all), 1u);
  EXPECT_EQ(depth_of("y or (z and (w xor (" + all + ")))"), 1u);
  EXPECT_EQ(depth_of("(a and b) or (c and d) or (e and f)"), 2u);
}

TEST(Circuit, TheScheduleKeepsFewWiresWaiting) {
  for (const size_t inputs : {1, 2, 7, 1024}) {
    const Circuit tree = Circuit::nand_tree(inputs);
    std::set<size_t> waiting;
    for (const size_t wire : tree.schedule()) {
      for (const size_t input : {tree.gate(wire).left, tree.gate(wire).right}) {
        ASSERT_EQ(waiting.erase(input), tree.is_gate(input));
      }
      waiting.insert(wire);
      ASSERT_LE(waiting.size(), std::max<size_t>(tree.depth(tree.output()), 1));
    }
    EXPECT_EQ(waiting, std::set{tree.output()});
  }
}

}  // namespace
}  // namespace abebench::policy
