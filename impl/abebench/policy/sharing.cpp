#include "abebench/policy/sharing.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "abebench/core/error.h"

namespace abebench::policy {
namespace {

using Kind = Formula::Kind;
using pairing::Scalar;

// The part of a formula that a key uses.
struct Choice {
  size_t leaves = 1, row = 0;
  int64_t x = 0;  // Its place among its gate's operands, from 1.
  bool interpolated = false;
  std::vector<Choice> operands = {};
};

struct Chooser {
  std::optional<Choice> choose(const Formula& formula) {
    if (formula.kind == Kind::attribute) {
      const size_t row = next_row++;
      return held.contains(rows[row].attribute) ? std::optional(Choice{.row = row}) : std::nullopt;
    }
    Choice gate{.leaves = 0, .interpolated = formula.kind != Kind::all || polynomial};
    for (size_t i = 0; i < formula.operands.size(); ++i) {
      if (auto operand = choose(formula.operands[i]))
        gate.operands.emplace_back(std::move(*operand)).x = i + 1;
    }
    if (gate.operands.size() < formula.needed()) return std::nullopt;
    std::ranges::stable_sort(gate.operands, {}, &Choice::leaves);
    gate.operands.resize(formula.needed());
    for (const Choice& operand : gate.operands) gate.leaves += operand.leaves;
    return gate;
  }

  const std::vector<AccessStructure::Row>& rows;
  const Attributes& held;
  bool polynomial;
  size_t next_row = 0;
};

// A row's weight as a fraction in lowest terms. If that overflows, open() uses Quotient instead.
struct Fraction {
  void scale(int64_t above, int64_t below) {
    if (overflow) return;
    overflow = __builtin_mul_overflow(numerator, below < 0 ? -above : above, &numerator) ||
               __builtin_mul_overflow(denominator, std::abs(below), &denominator) ||
               numerator == INT64_MIN;
    if (overflow) return;
    const int64_t common = std::gcd(numerator, denominator);
    numerator /= common;
    denominator /= common;
  }

  int64_t numerator = 1, denominator = 1;
  bool overflow = false;
};

struct Quotient {
  Scalar numerator, denominator;
};

// The weight times the Lagrange coefficient at 0 of each operand.
std::vector<Fraction> interpolate(const Fraction& weight, const std::vector<Choice>& operands) {
  std::vector<Fraction> all(operands.size(), weight);
  for (size_t i = 0; i < all.size(); ++i) {
    for (size_t j = 0; j < all.size() && !all[i].overflow; ++j) {
      if (j != i) all[i].scale(operands[j].x, operands[j].x - operands[i].x);
    }
  }
  return all;
}

// The same modulo r. The product of j - x over all other j in 1 to n is +-(x - 1)! (n - x)!, so an
// operand needs a further product only for each place that is not used. An `and` uses them all.
std::vector<Quotient> interpolate(const Quotient& weight, const std::vector<Choice>& operands) {
  const auto scalar = [&](int64_t value) { return Scalar(weight.numerator.curve(), value); };
  const int64_t n = std::ranges::max(operands, {}, &Choice::x).x;
  std::vector<Scalar> numbers = {scalar(0)}, factorials = {scalar(1)};
  for (int64_t i = 1; i <= n; ++i)
    factorials.push_back(factorials.back() * numbers.emplace_back(scalar(i)));
  std::vector<bool> is_used(n + 1);
  Scalar product = weight.numerator;
  for (const Choice& operand : operands) {
    is_used[operand.x] = true;
    product = product * numbers[operand.x];
  }
  std::vector<int64_t> left_out;
  for (int64_t j = 1; j <= n; ++j) {
    if (!is_used[j]) left_out.push_back(j);
  }
  std::vector<Quotient> all;
  for (const Choice& operand : operands) {
    const int64_t x = operand.x;
    Scalar above = x % 2 == 1 ? product : -product;
    for (const int64_t j : left_out) above = above * (numbers[j] - numbers[x]);
    all.push_back({above, weight.denominator * factorials[x] * factorials[n - x]});
  }
  return all;
}

// Each row's product of Lagrange coefficients at 0, from the root down.
template <class Weight>
void weigh(const Choice& choice, const Weight& weight,
           std::vector<std::pair<size_t, Weight>>& rows) {
  if (choice.operands.empty()) {
    rows.emplace_back(choice.row, weight);
    return;
  }
  const auto weights = choice.interpolated ? interpolate(weight, choice.operands)
                                           : std::vector(choice.operands.size(), weight);
  for (size_t i = 0; i < weights.size(); ++i) weigh(choice.operands[i], weights[i], rows);
}

std::optional<Opening> short_opening(const Choice& choice) {
  std::vector<std::pair<size_t, Fraction>> rows;
  weigh(choice, Fraction{}, rows);
  Opening opening;
  for (const auto& [row, weight] : rows) {
    const int64_t missing =
        weight.overflow ? 0 : weight.denominator / std::gcd(weight.denominator, opening.delta);
    if (weight.overflow || __builtin_mul_overflow(opening.delta, missing, &opening.delta))
      return std::nullopt;
  }
  for (auto [row, weight] : rows) {
    int64_t omega;
    if (__builtin_mul_overflow(weight.numerator, opening.delta / weight.denominator, &omega))
      return std::nullopt;
    opening.parts.push_back({row, omega});
  }
  return opening;
}

}  // namespace

AccessStructure::AccessStructure(std::string text, AndGates gates)
    : AccessStructure(text_to_store(text), gates, Stored{}) {}

AccessStructure AccessStructure::from_stored(std::string text, AndGates gates) {
  return {std::move(text), gates, Stored{}};
}

AccessStructure::AccessStructure(std::string text, AndGates gates, Stored)
    : text_(std::move(text)),
      gates_(gates),
      policy_(parse_stored(text_)),
      totals_(policy_.names.size()) {
  add_rows(policy_.formula, {{0, 1, 1}});
}

// Adds a row for each leaf. `runs` is the vector that a satisfying set of those rows must span.
void AccessStructure::add_rows(const Formula& formula, const std::vector<Run>& runs) {
  require(formula.kind != Kind::negation && formula.kind != Kind::parity,
          "policy: 'not' and 'xor' need the KP-ABE; here a key can only gain by an attribute");
  if (formula.kind == Kind::attribute) {
    uses_.push_back({formula.attribute, totals_[formula.attribute]++});
    return rows_.push_back({policy_.names[formula.attribute], runs});
  }
  const size_t first = columns_, added = formula.needed() - 1;
  const bool by_sum = formula.kind == Kind::all && gates_ == AndGates::sum;
  columns_ += added;
  for (size_t i = 0; i < formula.operands.size(); ++i) {
    std::vector<Run> operand_runs =
        by_sum && i > 0 ? std::vector<Run>{{first + i - 1, 1, -1}} : runs;
    if (by_sum && i < added) operand_runs.push_back({first + i, 1, 1});
    if (!by_sum && added > 0) operand_runs.push_back({first, added, static_cast<int64_t>(i + 1)});
    add_rows(formula.operands[i], operand_runs);
  }
}

std::map<size_t, Scalar> AccessStructure::Row::entries(pairing::Curve curve) const {
  std::map<size_t, Scalar> found;
  for (const auto [column, length, base] : runs) {
    Scalar entry(curve, 1);
    for (size_t j = 0; j < length; ++j)
      found.emplace(column + j, entry = entry * Scalar(curve, base));
  }
  return found;
}

std::vector<Scalar> AccessStructure::times(std::span<const Scalar> v) const {
  require(v.size() == columns_, "the vector needs an entry for each column");
  // Runs longer than 1 that start in the same column evaluate one gate's polynomial at 1, 2 and so
  // on. The last has the largest argument, and so says how many values to compute in one batch.
  std::map<size_t, Run> last_runs;
  for (const Row& row : rows_) {
    for (const Run& run : row.runs) {
      if (run.length > 1) last_runs.insert_or_assign(run.column, run);
    }
  }
  std::map<size_t, std::vector<Scalar>> values;
  for (const auto& [column, run] : last_runs)
    values[column] = Scalar::at_integers(v.subspan(column, run.length), run.base);

  const pairing::Curve curve = v[0].curve();
  std::vector<Scalar> products(rows_.size(), {curve, 0});
  for (size_t i = 0; i < rows_.size(); ++i) {
    for (const auto [column, length, base] : rows_[i].runs)
      products[i] =
          products[i] + (length > 1 ? values[column][base - 1] : v[column] * Scalar(curve, base));
  }
  return products;
}

std::vector<Scalar> AccessStructure::share(const Scalar& secret, Rng& rng) const {
  std::vector<Scalar> v = {secret};
  while (v.size() < columns_) v.push_back(Scalar::random(secret.curve(), rng));
  return times(v);
}

std::optional<Opening> AccessStructure::open(pairing::Curve curve, const Attributes& held) const {
  const auto choice = Chooser{rows_, held, gates_ == AndGates::polynomial}.choose(policy_.formula);
  if (!choice) return std::nullopt;
  if (auto opening = short_opening(*choice)) return opening;
  std::vector<std::pair<size_t, Quotient>> rows;
  weigh(*choice, Quotient{{curve, 1}, {curve, 1}}, rows);
  std::vector<Scalar> denominators;
  for (const auto& [row, weight] : rows) denominators.push_back(weight.denominator);
  const std::vector<Scalar> inverses = Scalar::inverses(denominators);
  Opening opening;
  for (const auto& [row, weight] : rows)
    opening.parts.push_back({row, weight.numerator * inverses[opening.parts.size()]});
  return opening;
}

}  // namespace abebench::policy
