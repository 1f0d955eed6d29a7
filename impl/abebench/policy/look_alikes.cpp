#include "abebench/policy/look_alikes.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <vector>

#include "abebench/core/error.h"
#include "abebench/policy/misleading.h"

namespace abebench::policy {
namespace {

constexpr Misleading kAccent = {0x300, 0x36f, "a combining accent",
                                "write the letter as one character"};
constexpr Misleading kLatinLike = {0, 0, "a Greek or Cyrillic letter among Latin ones",
                                   "write the Latin letter"};

bool is_latin(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_no_break_space(char32_t c) { return c == 0xa0 || c == 0x2007 || c == 0x202f; }

struct Character {
  char32_t code;
  std::string_view bytes;
};

// Bytes that are no UTF-8 read as U+FFFD.
std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> all;
  for (size_t size; !text.empty(); text.remove_prefix(size)) {
    const unsigned char lead = text[0];
    const size_t wanted = lead < 0x80 ? 1 : std::countl_one(lead);
    char32_t code = lead < 0x80 ? lead : lead & (0xff >> wanted);
    for (size = 1; size < std::min(wanted, text.size()) && (text[size] & 0xc0) == 0x80; ++size)
      code = code << 6 | (text[size] & 0x3f);
    const bool whole = lead < 0x80 || (size == wanted && size > 1 && size <= 4);
    all.push_back({whole ? code : U'\ufffd', text.substr(0, size)});
  }
  return all;
}

// Marks the look-alikes in each word that mixes them with Latin letters and has no other letters.
std::vector<bool> disguised_letters(const std::vector<Character>& all) {
  std::vector<bool> disguised(all.size());
  for (size_t start = 0, end; start < all.size(); start = end + 1) {
    bool latin = false, foreign = false;
    for (end = start; end < all.size(); ++end) {
      const char32_t c = all[end].code;
      if (!is_latin(c) && (c < 0x80 || is_no_break_space(c))) break;
      latin |= is_latin(c);
      foreign |= !is_latin(c) && kTwins.find(c) == kTwins.npos;
    }
    for (size_t i = start; i < end; ++i) disguised[i] = latin && !foreign && !is_latin(all[i].code);
  }
  return disguised;
}

const Misleading* fault_of(char32_t c, char32_t before, bool disguised) {
  const auto covers = [&](const Misleading& kind) { return kind.first <= c && c <= kind.last; };
  const auto found = std::ranges::find_if(kMisleading, covers);
  if (found != std::end(kMisleading)) return found;
  return covers(kAccent) && is_latin(before) ? &kAccent : disguised ? &kLatinLike : nullptr;
}

}  // namespace

std::string as_meant(std::string_view subject, std::string_view typed) {
  const std::vector<Character> all = characters_of(typed);
  const std::vector<bool> disguised = disguised_letters(all);
  std::string text;
  bool quoted = false;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto [c, bytes] = all[i];
    quoted ^= c == '"';
    const bool checked = !quoted && c >= 0x80, space = checked && is_no_break_space(c);
    text += space ? " " : bytes;
    if (!checked || space) continue;
    if (const Misleading* fault = fault_of(c, i > 0 ? all[i - 1].code : 0, disguised[i])) {
      char code[16];
      std::snprintf(code, sizeof code, "U+%04X", unsigned{c});
      throw InvalidArgument(std::string(subject) + ", column " + std::to_string(i + 1) + ": " +
                            code + " is " + fault->name + "; " + fault->remedy +
                            ", or put the name in plain double quotes");
    }
  }
  return text;
}

}  // namespace abebench::policy
