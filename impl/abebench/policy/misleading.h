// The characters that policies refuse. The Python parser reads this table too, row by row.
#pragma once

#include <string_view>

namespace abebench::policy {

struct Misleading {
  char32_t first, last;
  const char *name, *remedy;
};

constexpr Misleading kMisleading[] = {
    {0x80, 0x9f, "a control character", "delete it"},
    {0xab, 0xab, "an angle quote", "write \""},
    {0xac, 0xac, "a not sign", "write not"},
    {0xad, 0xad, "a soft hyphen", "delete it"},
    {0xb4, 0xb4, "an acute accent", "write \""},
    {0xbb, 0xbb, "an angle quote", "write \""},
    {0x34f, 0x34f, "an invisible character", "delete it"},
    {0x61c, 0x61c, "a direction mark", "delete it"},
    {0x115f, 0x1160, "an invisible character", "delete it"},
    {0x1680, 0x1680, "a special space", "write a plain space"},
    {0x180e, 0x180e, "an invisible character", "delete it"},
    {0x2000, 0x200a, "a special space", "write a plain space"},
    {0x200b, 0x200b, "a zero-width space", "delete it"},
    {0x200c, 0x200c, "a zero-width non-joiner", "delete it"},
    {0x200d, 0x200d, "a zero-width joiner", "delete it"},
    {0x200e, 0x200f, "a direction mark", "delete it"},
    {0x2010, 0x2015, "a typographic dash", "write -"},
    {0x2018, 0x201f, "a curly quote", "write \""},
    {0x2028, 0x2029, "a line separator", "write a plain space"},
    {0x202a, 0x202e, "a direction mark", "delete it"},
    {0x2032, 0x2037, "a prime", "write \""},
    {0x2039, 0x203a, "an angle quote", "write \""},
    {0x205f, 0x205f, "a special space", "write a plain space"},
    {0x2060, 0x206f, "an invisible character", "delete it"},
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
    {0x3000, 0x3000, "an ideographic space", "write a plain space"},
    {0x3001, 0x3001, "an ideographic comma", "write the plain sign"},
    {0x300c, 0x300f, "a corner bracket", "write \""},
    {0x3164, 0x3164, "an invisible character", "delete it"},
    {0xfe00, 0xfe0f, "a variation selector", "delete it"},
    {0xfeff, 0xfeff, "a byte-order mark", "delete it"},
    {0xff01, 0xff5e, "a full-width form", "write the plain sign"},
    {0xfff9, 0xfffd, "a replacement character", "delete it"},
    {0xe0000, 0xe0fff, "an invisible character", "delete it"},
};
// The Greek and Cyrillic letters that look like Latin ones.
constexpr std::u32string_view kTwins = U"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοЅІЈАВЕКМНОРСТХаеорсухѕіј";

}  // namespace abebench::policy
