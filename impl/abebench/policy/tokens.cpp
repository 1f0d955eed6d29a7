#include "abebench/policy/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

#include "abebench/core/error.h"

namespace abebench::policy {
namespace {

using namespace std::string_view_literals;

constexpr std::array kKeywords = {"or"sv,  "OR"sv,  "xor"sv, "XOR"sv,
                                  "and"sv, "AND"sv, "not"sv, "NOT"sv};
constexpr std::array kLongSigns = {"<="sv, ">="sv, "=="sv, "!="sv, "&&"sv, "||"sv};
// The original cpabe toolkit marks the bits of a number with these. A name with one is refused.
constexpr std::array kToolkitMarks = {"_flexint_"sv, "_expint"sv, "_lt_2^"sv, "_ge_2^"sv};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_in_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || (c & 0x80) ||
         "_-.:/@"sv.find(c) != std::string_view::npos;
}

size_t length_of(std::string_view text, bool (*belongs)(char)) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

template <class T>
bool read_whole(std::string_view digits, T& value) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  return error == std::errc() && end == digits.end();
}

// The day number of a date, or zero if there is no such date. In: YYYY-MM-DD.
uint64_t day_of(std::string_view date) {
  unsigned year = 0, month = 0, day = 0;
  read_whole(date.substr(0, 4), year);
  read_whole(date.substr(5, 2), month);
  read_whole(date.substr(8, 2), day);
  const auto found = std::chrono::year(year) / month / day;
  const std::chrono::sys_days eve = std::chrono::year(0) / 12 / 31;
  return found.ok() && year > 0 ? (std::chrono::sys_days(found) - eve).count() : 0;
}

}  // namespace

Tokens::Tokens(std::string_view subject, std::string_view text) : subject_(subject), text_(text) {
  advance();
}

// Columns count characters, not bytes.
void Tokens::fail(const std::string& problem) const {
  const auto column =
      std::ranges::count_if(text_.substr(0, start_), [](char c) { return (c & 0xc0) != 0x80; });
  throw InvalidArgument(std::string(subject_) + ", column " + std::to_string(column + 1) + ": " +
                        problem);
}

void Tokens::advance() {
  start_ = std::min(text_.find_first_not_of(" \t\r\n", start_ + token_.size()), text_.size());
  const std::string_view rest = text_.substr(start_);
  size_t size = length_of(rest, is_in_name);
  if (rest.starts_with('"')) {
    size = rest.find('"', 1) + 1;
    if (size == 0) fail("this quote is not closed");
  } else if (std::ranges::count(kLongSigns, rest.substr(0, 2))) {
    size = 2;
  } else if (size > 0 && size == length_of(rest, is_digit) && rest.substr(size).starts_with('#')) {
    size += 1 + length_of(rest.substr(size + 1), is_digit);
  }
  token_ = rest.substr(0, std::max<size_t>(size, 1));
}

std::string_view Tokens::next() const {
  Tokens ahead = *this;
  ahead.advance();
  return ahead.token_;
}

bool Tokens::skip(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

bool Tokens::at_number() const {
  const size_t digits = length_of(token_, is_digit);
  return digits > 0 && (digits == token_.size() || token_[digits] == '#');
}

bool Tokens::at_word(std::string_view word) const {
  return std::ranges::equal(token_, word, {}, [](char c) { return c | 0x20; });
}

bool Tokens::at_date() const {
  return std::ranges::equal(token_, "0000-00-00"sv, {},
                            [](char c) { return is_digit(c) ? '0' : c; });
}

bool Tokens::at_name() const {
  if (token_.size() > 2 && token_[0] == '"') return true;
  return !token_.empty() && length_of(token_, is_in_name) == token_.size() &&
         !std::ranges::count(kKeywords, token_);
}

Number Tokens::number() {
  if (at_date()) {
    const uint64_t day = day_of(token_);
    if (day == 0) fail("the calendar has no such date");
    advance();
    return {day};
  }
  const size_t mark = token_.find('#');
  Number read{};
  if (!read_whole(token_.substr(0, mark), read.value))
    fail(
        "expected a whole number from 0 to 2^64 - 1, or a date such as 2027-06-30; "
        "for a text, write one name, as in role:admin");
  if (mark != token_.npos &&
      (!read_whole(token_.substr(mark + 1), read.bits) || read.bits < 1 || read.bits > 64))
    fail("the width after '#' must be from 1 to 64");
  if (read.value > read.largest()) fail("this number does not fit in its width");
  advance();
  return read;
}

std::string_view Tokens::name() {
  if (token_ == "|")
    fail("expected an attribute; in place of |a|b|, a key has a, b and a policy a or b");
  if (!at_name()) fail("expected an attribute");
  const bool quoted = token_[0] == '"';
  const std::string_view read = quoted ? token_.substr(1, token_.size() - 2) : token_;
  if ((has(read, "#") && has(read, "=")) ||
      std::ranges::any_of(kToolkitMarks, [&](auto mark) { return has(read, mark); }))
    fail("this name imitates a part of a number; write NAME = N");
  advance();
  return read;
}

}  // namespace abebench::policy
