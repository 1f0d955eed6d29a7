#include "abebench/policy/sharing.h"

#include "abebench/core/error.h"
#include "abebench/sampling/uniform.h"
#include "pairing_support.h"

namespace abebench::policy {
namespace {

using pairing::Curve, pairing::Scalar;
using enum AccessStructure::AndGates;
constexpr Curve kCurve = Curve::bls12_381;

Scalar as_scalar(int64_t k) { return {kCurve, k}; }
Scalar as_scalar(const Scalar& k) { return k; }

// Also requires the opening to give the secret back.
std::optional<Opening> open(const std::string& text, const Attributes& held,
                            AccessStructure::AndGates gates = sum) {
  const AccessStructure structure(text, gates);
  const auto opening = structure.open(kCurve, held);
  if (!opening) return opening;
  Rng rng = Rng::from_seed(text);
  const Scalar secret = Scalar::random(kCurve, rng);
  const std::vector<Scalar> shares = structure.share(secret, rng);
  Scalar total(kCurve, 0);
  for (const auto& [row, omega] : opening->parts) {
    EXPECT_TRUE(held.contains(structure.rows()[row].attribute));
    total = total + std::visit([](auto k) { return as_scalar(k); }, omega) * shares[row];
  }
  EXPECT_TRUE(total == secret * as_scalar(opening->delta)) << text;
  return opening;
}

bool opens(const std::string& text, const std::string& key) {
  return open(text, parse_attribute_list(key)).has_value();
}

std::string joined(size_t count, const char* separator) {
  std::string text = "x0";
  for (size_t i = 1; i < count; ++i) text += separator + ("x" + std::to_string(i));
  return text;
}

TEST(Sharing, OpensWhatThePolicySays) {
  EXPECT_TRUE(opens("uni_staff and lab_2", "uni_staff, lab_2"));
  EXPECT_TRUE(opens("android or order", "order"));
  EXPECT_TRUE(opens("a and b or c", "c"));
  EXPECT_TRUE(opens("(a and b) or (c and b)", "c, b"));
  EXPECT_FALSE(opens("(a and b) or (c and b)", "b"));
  EXPECT_TRUE(opens("2 of (a, b, 2 OF (c, d, e))", "a, c, e"));
  EXPECT_FALSE(opens("2 of (a, b, 2 of (c, d, e))", "a, c"));
  EXPECT_TRUE(opens("2 of (a, a, b)", "a"));
  EXPECT_TRUE(opens("of and 2", "2, of"));
  EXPECT_THROW(AccessStructure("a and not b", sum), InvalidArgument);
}

TEST(Sharing, APolynomialAtTheIntegersIsAsByHornersRule) {
  Rng rng = Rng::from_seed("polynomial");
  for (const Curve curve : pairing::kCurves) {
    std::vector<Scalar> c = {{curve, -1}, {curve, 0}};
    while (c.size() < 9) c.push_back(Scalar::random(curve, rng));
    const std::vector<Scalar> values = Scalar::at_integers(c, kMaxLeaves);
    ASSERT_EQ(values.size(), kMaxLeaves);
    for (size_t x = 1; x <= values.size(); ++x) {
      Scalar sum(curve, 0);
      for (size_t j = c.size(); j-- > 0;) sum = (sum + c[j]) * Scalar(curve, x);
      ASSERT_TRUE(sum == values[x - 1]) << x;
    }
  }
}

TEST(Sharing, AWideThresholdOpensWithGapsAmongItsOperands) {
  Attributes held = {"y", "z"};
  for (size_t i = 0; i < 120; ++i) {
    if (i % 3 != 1) held.insert("x" + std::to_string(i));
  }
  const std::string text = "y and z and 70 of (" + joined(120, ", ") + ")";
  for (const auto gates : {sum, polynomial}) EXPECT_EQ(open(text, held, gates)->parts.size(), 72u);
}

TEST(Sharing, WideGatesOpen) {
  for (const size_t count : {15, 21, 64, 100}) {
    const Attributes all = parse_attribute_list(joined(count, ","));
    for (const auto gates : {sum, polynomial})
      EXPECT_EQ(open(joined(count, " and "), all, gates)->parts.size(), count);
    Attributes some = all;
    std::erase_if(
        some, [](const std::string& name) { return name.ends_with('3') || name.ends_with('7'); });
    EXPECT_TRUE(open(std::to_string(some.size()) + " of (" + joined(count, ",") + ")", some));
  }
}

TEST(Sharing, DeltaClearsTheDenominators) {
  EXPECT_EQ(open("a and b and c", {"a", "b", "c"})->delta, 1);
  EXPECT_EQ(open("2 of (a, b, c)", {"a", "c"})->delta, 2);
  EXPECT_EQ(open("6 of (a, b, c, d, e, f, g)", {"a", "b", "c", "d", "e", "g"})->delta, 6);
}

// Each random policy comes with the fewest leaves that satisfy it under each assignment.
struct Random {
  static constexpr size_t kNames = 5, kNever = 1000;

  Random(Rng& rng, int depth) {
    const SmallPoly draws = sample_below(3, 60, rng);
    if (depth == 0 || draws[0] < 12) {
      text = char('a' + draws[1] % kNames);
      for (size_t held = 0; held < cost.size(); ++held)
        cost[held] = held >> draws[1] % kNames & 1 ? 1 : kNever;
      return;
    }
    const size_t count = 2 + draws[1] % 3, k = 1 + draws[2] % count;
    const char* joint = k == 1 ? " or " : k == count ? " & " : ", ";
    std::vector<Random> operands;
    while (operands.size() < count)
      text += (text.empty() ? "(" : joint) + operands.emplace_back(rng, depth - 1).text;
    text = (*joint == ',' ? std::to_string(k) + " of " : "") + text + ")";
    for (size_t held = 0; held < cost.size(); ++held) {
      std::ranges::sort(operands, {}, [&](const Random& operand) { return operand.cost[held]; });
      for (size_t i = 0; i < k; ++i) cost[held] += operands[i].cost[held];
    }
  }

  std::string text;
  std::array<size_t, 1 << kNames> cost{};
};

TEST(Sharing, RandomPoliciesOpenWithTheFewestRows) {
  Rng rng = Rng::from_seed("policies");
  for (size_t trial = 0; trial < 60; ++trial) {
    const Random policy(rng, 3);
    for (size_t bits = 0; bits < policy.cost.size(); ++bits) {
      Attributes held;
      for (size_t i = 0; i < Random::kNames; ++i) {
        if (bits >> i & 1) held.insert(std::string(1, 'a' + i));
      }
      const auto opening = open(policy.text, held, trial % 2 ? sum : polynomial);
      ASSERT_EQ(opening ? opening->parts.size() : Random::kNever,
                std::min(policy.cost[bits], Random::kNever))
          << policy.text;
    }
  }
}

void expect_comparisons(const std::vector<uint64_t>& values, const std::string& width) {
  const uint64_t largest = values.back();
  for (const uint64_t bound : values) {
    const std::string n = std::to_string(bound) + width;
    const auto check = [&](const std::string& sign, const std::string& mirrored, auto holds) {
      for (const std::string& text : {"x " + sign + " " + n, n + mirrored + "x"}) {
        if (!holds(0, bound) && !holds(bound, bound) && !holds(largest, bound)) {
          EXPECT_THROW(parse(text), InvalidArgument);
          continue;
        }
        const AccessStructure structure(text, sum);
        for (const uint64_t x : values) {
          const auto opening =
              structure.open(kCurve, parse_attribute_list("x=" + std::to_string(x) + width));
          ASSERT_EQ(opening ? opening->parts.size() : 0, holds(x, bound)) << x << ": " << text;
        }
      }
    };
    check("<", ">", std::less<uint64_t>());
    check("<=", ">=", std::less_equal<uint64_t>());
    check(">", "<", std::greater<uint64_t>());
    check(">=", "<=", std::greater_equal<uint64_t>());
    check("=", "=", std::equal_to<uint64_t>());
  }
}

TEST(Numbers, EveryComparisonIsRightAndUsesOneLeaf) {
  expect_comparisons({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, "#4");
  expect_comparisons({0, 1}, "#1");
  expect_comparisons({0, 255, 256, 257, 511}, "#9");
  constexpr uint64_t k32 = 1ull << 32, k63 = 1ull << 63;
  expect_comparisons({0, 1, 255, 256, 65535, 65536, k32 - 1, k32, k32 + 1, k63 - 1, k63,
                      UINT64_MAX - 1, UINT64_MAX},
                     "");
  EXPECT_TRUE(opens("level >= 5", "level = 7"));
  EXPECT_FALSE(opens("level > 7", "level = 7"));
  EXPECT_FALSE(opens("level >= 0", "level"));
  EXPECT_FALSE(opens("level >= 5#4", "level = 7"));
  EXPECT_TRUE(opens("office = 2362", "office=2362"));
  EXPECT_EQ(parse("level >= 5").names.size(), 8u);
}

TEST(Numbers, BadAttributesAreRefused) {
  const auto error = [](std::vector<std::string> texts) {
    return pairing::error_from<InvalidArgument>([&] { parse_attributes(texts); });
  };
  EXPECT_EQ(error({"x = -1"}),
            "attribute 'x = -1', column 5: expected a whole number from 0 to 2^64 - 1, or a date "
            "such as 2027-06-30; for a text, write one name, as in role:admin");
  EXPECT_EQ(error({"x=1", "x=2"}), "attribute 'x=2', column 1: 'x' has another value already");
  EXPECT_EQ(error({"x=1", "x = 1", "x", "\"C# and .NET\""}), "no error");
  for (const char* text :
       {"x = 18446744073709551616", "x = 16#4", "x = 1#65", "x = 0#0", "x = 1.5", "x > 3", "",
        "and", "head of lab", "\"x#64=0..1\"", "x#64=0..1", "x_flexint_xx1x"})
    EXPECT_NE(error({text}), "no error") << text;
}

}  // namespace
}  // namespace abebench::policy
