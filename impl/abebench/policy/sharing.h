// Linear secret sharing over a policy: the matrix (M, rho), shares, and putting them together.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <variant>

#include "abebench/pairing/scalar.h"
#include "abebench/policy/attributes.h"
#include "abebench/policy/formula.h"

namespace abebench::policy {

// How to recover the secret: the sum of omega times the share, over these rows, is delta times the
// secret. Either every omega is a 64-bit integer, or every omega is a scalar and delta = 1.
struct Opening {
  struct Part {
    size_t row;
    std::variant<int64_t, pairing::Scalar> omega;
  };

  std::vector<Part> parts;
  int64_t delta = 1;
};

class AccessStructure {
 public:
  // A threshold gate shares by a polynomial. An `and` may do so too, as in Bethencourt, Sahai and
  // Waters, or by a sum, as in Lewko and Waters, which makes every omega 1.
  enum class AndGates { polynomial, sum };

  // Consecutive entries of a row of M: base, base^2, ..., base^length, from `column` on.
  struct Run {
    size_t column, length;
    int64_t base;
  };
  // A row of M. There is one for each leaf, from the left. Entries outside the runs are zero.
  struct Row {
    // Those that are not zero, by column.
    std::map<size_t, pairing::Scalar> entries(pairing::Curve curve) const;

    std::string attribute;
    std::vector<Run> runs;
  };

  // A row's attribute as an index into policy().names, and how many earlier rows have it too.
  struct Use {
    size_t name, earlier;
  };

  // Throws InvalidArgument for bad syntax, and for a policy with `not` or `xor`.
  AccessStructure(std::string text, AndGates gates);
  // From the text() of one that was stored.
  static AccessStructure from_stored(std::string text, AndGates gates);

  const std::string& text() const { return text_; }
  const Policy& policy() const { return policy_; }
  const std::vector<Row>& rows() const { return rows_; }
  size_t columns() const { return columns_; }
  const std::vector<Use>& uses() const { return uses_; }
  size_t most_uses() const { return std::ranges::max(totals_); }

  // times() is M v, for v of columns() entries. share() is M v for a random v with v[0] = secret.
  std::vector<pairing::Scalar> times(std::span<const pairing::Scalar> v) const;
  std::vector<pairing::Scalar> share(const pairing::Scalar& secret, Rng& rng) const;

  // The opening that uses the fewest rows. Empty unless the attributes satisfy the policy.
  std::optional<Opening> open(pairing::Curve curve, const Attributes& held) const;

  friend bool operator==(const AccessStructure& a, const AccessStructure& b) {
    return a.text_ == b.text_ && a.gates_ == b.gates_;
  }

 private:
  struct Stored {};
  AccessStructure(std::string text, AndGates gates, Stored);
  void add_rows(const Formula& formula, const std::vector<Run>& runs);

  std::string text_;
  AndGates gates_;
  Policy policy_;
  std::vector<Row> rows_;
  std::vector<Use> uses_;
  std::vector<size_t> totals_;  // The rows of each name.
  size_t columns_ = 1;
};

}  // namespace abebench::policy
