#include "abebench/policy/typed.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <vector>

#include "abebench/core/error.h"

namespace abebench::policy {
namespace {

struct Misleading {
  char32_t first, last;
  const char *name, *remedy;
};

constexpr const char *kDelete = "delete it", *kPlainQuote = "write \"",
                     *kPlainSpace = "write a plain space", *kPlainSign = "write the plain sign";

// The first range that contains a character gives its message.
constexpr Misleading kMisleading[] = {{0x80, 0x9f, "a control character", kDelete},
                                      {0xab, 0xab, "an angle quote", kPlainQuote},
                                      {0xac, 0xac, "a not sign", "write not"},
                                      {0xad, 0xad, "a soft hyphen", kDelete},
                                      {0xb4, 0xb4, "an acute accent", kPlainQuote},
                                      {0xbb, 0xbb, "an angle quote", kPlainQuote},
                                      {0x34f, 0x34f, "an invisible character", kDelete},
                                      {0x61c, 0x61c, "a direction mark", kDelete},
                                      {0x115f, 0x1160, "an invisible character", kDelete},
                                      {0x1680, 0x1680, "a special space", kPlainSpace},
                                      {0x180e, 0x180e, "an invisible character", kDelete},
                                      {0x2000, 0x200a, "a special space", kPlainSpace},
                                      {0x200b, 0x200b, "a zero-width space", kDelete},
                                      {0x200c, 0x200c, "a zero-width non-joiner", kDelete},
                                      {0x200d, 0x200d, "a zero-width joiner", kDelete},
                                      {0x200e, 0x200f, "a direction mark", kDelete},
                                      {0x2010, 0x2015, "a typographic dash", "write -"},
                                      {0x2018, 0x201f, "a curly quote", kPlainQuote},
                                      {0x2028, 0x2029, "a line separator", kPlainSpace},
                                      {0x202a, 0x202e, "a direction mark", kDelete},
                                      {0x2032, 0x2037, "a prime", kPlainQuote},
                                      {0x2039, 0x203a, "an angle quote", kPlainQuote},
                                      {0x205f, 0x205f, "a special space", kPlainSpace},
                                      {0x2060, 0x206f, "an invisible character", kDelete},
                                      {0x2212, 0x2212, "a minus sign", "write -"},
                                      {0x2223, 0x2223, "a divides sign", "write or"},
                                      {0x2227, 0x2227, "a logical and", "write and"},
                                      {0x2228, 0x2228, "a logical or", "write or"},
                                      {0x2260, 0x2260, "a not-equal sign", "write !="},
                                      {0x2264, 0x2264, "a less-than-or-equal sign", "write <="},
                                      {0x2265, 0x2265, "a greater-than-or-equal sign", "write >="},
                                      {0x2266, 0x2267, "a comparison sign", "write <= or >="},
                                      {0x2295, 0x2295, "a circled plus", "write xor"},
                                      {0x2a7d, 0x2a7e, "a comparison sign", "write <= or >="},
                                      {0x3000, 0x3000, "an ideographic space", kPlainSpace},
                                      {0x3001, 0x3001, "an ideographic comma", kPlainSign},
                                      {0x300c, 0x300f, "a corner bracket", kPlainQuote},
                                      {0x3164, 0x3164, "an invisible character", kDelete},
                                      {0xfe00, 0xfe0f, "a variation selector", kDelete},
                                      {0xfeff, 0xfeff, "a byte-order mark", kDelete},
                                      {0xff01, 0xff5e, "a full-width form", kPlainSign},
                                      {0xfff9, 0xfffd, "a replacement character", kDelete},
                                      {0xe0000, 0xe0fff, "an invisible character", kDelete}};
constexpr Misleading kAccent = {0x300, 0x36f, "a combining accent",
                                "write the letter as one character"};
constexpr Misleading kLatinLike = {0, 0, "a Greek or Cyrillic letter among Latin ones",
                                   "write the Latin letter"};
// The Greek and Cyrillic letters that look like Latin ones.
constexpr std::u32string_view kTwins = U"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοЅІЈАВЕКМНОРСТХаеорсухѕіј";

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
