// The tokeniser for policies and for lists of attributes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace abebench::policy {

// A number, written N or N#bits. A date becomes its day number, with 0001-01-01 as day 1.
struct Number {
  uint64_t largest() const { return UINT64_MAX >> (64 - bits); }

  uint64_t value;
  int bits = 64;
};

class Tokens {
 public:
  // `subject` starts each error message. The text is not copied.
  Tokens(std::string_view subject, std::string_view text);

  // Empty at the end.
  std::string_view current() const { return token_; }
  std::string_view next() const;
  void advance();
  // Advances past the token, if it is this one.
  bool skip(std::string_view token);

  // Whether the token is this word, in any letter case. In: `word` is in lower case.
  bool at_word(std::string_view word) const;
  bool at_number() const;
  // Whether the token has the form YYYY-MM-DD. Such a token is also a valid name.
  bool at_date() const;
  bool at_name() const;
  // These advance past what they return, or fail.
  Number number();
  std::string_view name();

  // Throws InvalidArgument, with the column of the current token.
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  std::string_view subject_, text_, token_;
  size_t start_ = 0;
};

}  // namespace abebench::policy
