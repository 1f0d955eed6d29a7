#include "abebench/policy/formula.h"

#include <algorithm>
#include <array>
#include <map>

#include "abebench/core/error.h"
#include "abebench/policy/attributes.h"
#include "abebench/policy/look_alikes.h"

namespace abebench::policy {
namespace {

using Kind = Formula::Kind;

struct Operator {
  Kind kind;
  std::string_view word, symbol, doubled;
};

// In order of precedence, from the loosest binding to the tightest.
constexpr std::array<Operator, 3> kOperators = {
    {{Kind::any, "or", "|", "||"}, {Kind::parity, "xor", "^", "^"}, {Kind::all, "and", "&", "&&"}}};

bool is_comparison(std::string_view token) {
  return token == "<" || token == ">" || token == "<=" || token == ">=" || token == "=" ||
         token == "==" || token == "!=";
}

bool at_operator(const Tokens& tokens, const Operator& op) {
  return tokens.at_word(op.word) || tokens.current() == op.symbol || tokens.current() == op.doubled;
}

Tokens after(Tokens tokens) {
  tokens.advance();
  return tokens;
}

// A keyword in mixed case, such as `Not`, is also a valid name, and is one wherever a name fits.
bool at_negation(const Tokens& tokens) {
  if (tokens.current() == "!") return true;
  if (!tokens.at_word("not")) return false;
  if (!tokens.at_name()) return true;
  const Tokens next = after(tokens);
  if (std::ranges::any_of(kOperators, [&](auto& op) { return at_operator(next, op); }))
    return false;
  return next.at_name() || next.at_number() || next.at_word("not") || next.current() == "(" ||
         next.current() == "!";
}

// A hint for an error message, if the text has another tool's syntax: `x in (2-5)` or `a b 2of2`.
std::string advice_at(Tokens tokens) {
  if (tokens.at_word("in")) return "; a range is written x >= 2 and x <= 5";
  for (; tokens.at_name(); tokens.advance()) {
    const std::string_view word = tokens.current();
    const size_t of = word.find_first_not_of("0123456789");
    if (of > 0 && of != word.npos && word.substr(of).starts_with("of"))
      return "; a threshold is written 2 of (a, b, c)";
  }
  return "";
}

Formula gate(Kind kind, std::vector<Formula> operands, size_t k = 0) {
  if (operands.size() == 1) return std::move(operands[0]);
  return {kind, 0, std::move(operands), k};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_("policy", text) {}

  Policy whole() {
    Formula formula = expression(0, 0);
    if (!tokens_.current().empty())
      tokens_.fail("expected 'and', 'or', 'xor' or the end" + advice_at(tokens_));
    return {std::move(names_), std::move(formula)};
  }

 private:
  bool skip(const Operator& op) {
    return at_operator(tokens_, op) && tokens_.skip(tokens_.current());
  }

  void expect(const char* token) {
    if (!tokens_.skip(token))
      tokens_.fail("expected '" + std::string(token) + "'" + advice_at(tokens_));
  }

  Formula expression(size_t level, size_t nesting) {
    if (level == kOperators.size()) return operand(nesting);
    const Operator& op = kOperators[level];
    std::vector<Formula> operands;
    do {
      operands.push_back(expression(level + 1, nesting));
    } while (skip(op));
    return gate(op.kind, std::move(operands));
  }

  Formula operand(size_t nesting) {
    if (nesting > kMaxNesting) tokens_.fail("the nesting is deeper than 100");
    if (at_negation(tokens_)) {
      tokens_.advance();
      Formula negation{Kind::negation, 0, {}};
      negation.operands.push_back(operand(nesting + 1));
      return negation;
    }
    if (tokens_.skip("(")) {
      Formula inner = expression(0, nesting + 1);
      expect(")");
      return inner;
    }
    const Tokens start = tokens_;
    const std::string_view next = tokens_.next();
    if (tokens_.at_number() && after(tokens_).at_word("of")) return threshold(nesting);
    return is_comparison(next) ? comparison() : leaf(std::string(tokens_.name()), start);
  }

  Formula threshold(size_t nesting) {
    const Tokens start = tokens_;
    const uint64_t k = tokens_.number().value;
    tokens_.advance();
    expect("(");
    std::vector<Formula> operands;
    do {
      operands.push_back(expression(0, nesting + 1));
    } while (tokens_.skip(","));
    expect(")");
    if (k < 1 || k > operands.size())
      start.fail("the threshold must be from 1 to " + std::to_string(operands.size()));
    const Kind kind = k == 1 ? Kind::any : k == operands.size() ? Kind::all : Kind::threshold;
    return gate(kind, std::move(operands), k);
  }

  Formula comparison() {
    const Tokens start = tokens_;
    const Tokens other = after(after(tokens_));
    const bool reversed = tokens_.at_number() || (tokens_.at_date() && !other.at_number());
    std::string_view name;
    Number bound{};
    const auto read_side = [&](bool is_number) {
      if (is_number) {
        bound = tokens_.number();
      } else {
        if (tokens_.at_number()) tokens_.fail("expected an attribute");
        name = tokens_.name();
      }
    };
    read_side(reversed);
    const std::string_view sign = tokens_.current();
    tokens_.advance();
    read_side(!reversed);

    const bool unequal = sign == "!=", inclusive = !unequal && sign.ends_with('=');
    const bool below = unequal || sign[0] == (reversed ? '>' : '<'),
               above = unequal || sign[0] == (reversed ? '<' : '>');
    std::vector<Formula> leaves;
    const auto add = [&](uint64_t low, uint64_t high) {
      for (std::string& part : intervals(name, {low, bound.bits}, high))
        leaves.push_back(leaf(std::move(part), start));
    };
    if (inclusive) add(below ? 0 : bound.value, above ? bound.largest() : bound.value);
    if (!inclusive && below && bound.value > 0) add(0, bound.value - 1);
    if (!inclusive && above && bound.value < bound.largest()) add(bound.value + 1, bound.largest());
    if (leaves.empty()) start.fail("no number satisfies this comparison");
    return gate(Kind::any, std::move(leaves));
  }

  Formula leaf(std::string name, const Tokens& place) {
    if (++leaves_ > kMaxLeaves) place.fail("there are more than 4096 attributes");
    const auto [entry, is_new] = indices_.emplace(name, names_.size());
    if (is_new) names_.push_back(std::move(name));
    return {Kind::attribute, entry->second, {}};
  }

  Tokens tokens_;
  size_t leaves_ = 0;
  std::vector<std::string> names_;
  std::map<std::string, size_t> indices_;
};

void require_short(std::string_view text) {
  require(text.size() <= kMaxLength, "a policy may have at most 262144 bytes");
}

bool value_of(const Formula& formula, const std::vector<bool>& held) {
  const size_t true_operands =
      std::ranges::count_if(formula.operands, [&](const Formula& f) { return value_of(f, held); });
  switch (formula.kind) {
    case Kind::attribute:
      return held[formula.attribute];
    case Kind::negation:
      return true_operands == 0;
    case Kind::parity:
      return true_operands % 2 == 1;
    default:
      return true_operands >= formula.needed();
  }
}

}  // namespace

bool Policy::accepts(const std::vector<bool>& held) const {
  require(held.size() == names.size(), "there must be one value for each name in the policy");
  return value_of(formula, held);
}

std::string text_to_store(std::string_view typed) {
  require_short(typed);
  return as_meant("policy", typed);
}

Policy parse_stored(std::string_view text) {
  require_short(text);
  return Parser(text).whole();
}

Policy parse(std::string_view text) { return parse_stored(text_to_store(text)); }

}  // namespace abebench::policy
