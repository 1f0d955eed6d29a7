// Access policies as text, and as a tree. docs/policies.md has the language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace abebench::policy {

constexpr size_t kMaxLength = 1 << 18, kMaxNesting = 100, kMaxLeaves = 4096;

struct Formula {
  enum class Kind { attribute, negation, all, parity, any, threshold };

  // How many operands must hold, in a gate that is neither a negation nor a parity.
  size_t needed() const { return kind == Kind::all ? operands.size() : kind == Kind::any ? 1 : k; }

  Kind kind;
  size_t attribute = 0;           // An index into Policy::names.
  std::vector<Formula> operands;  // One for a negation, and otherwise two or more.
  size_t k = 0;                   // Of a threshold: above 1, and below the number of operands.
};

struct Policy {
  // In: one value for each name.
  bool accepts(const std::vector<bool>& held) const;

  std::vector<std::string> names;  // In the order of their first use.
  Formula formula;
};

// Throws InvalidArgument, with the column of the fault, for bad syntax or past the limits above.
Policy parse(std::string_view text);

// The two steps of parse(). text_to_store refuses misleading characters (see look_alikes.h).
// parse_stored accepts them in names, because a ciphertext of format version 1 may hold such a
// policy.
std::string text_to_store(std::string_view typed);
Policy parse_stored(std::string_view text);

}  // namespace abebench::policy
