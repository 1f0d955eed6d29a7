#include "tools/text.h"

#include <iconv.h>

#include <optional>

#include "abebench/core/error.h"

namespace abebench::tools {
namespace {

std::optional<std::string> to_utf8(std::string raw, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == iconv_t(-1)) return std::nullopt;
  std::string text(3 * raw.size(), 0);
  char *from = raw.data(), *to = text.data();
  size_t from_left = raw.size(), to_left = text.size();
  const bool converted = iconv(converter, &from, &from_left, &to, &to_left) != size_t(-1);
  iconv_close(converter);
  return converted ? std::optional(text.substr(0, text.size() - to_left)) : std::nullopt;
}

std::string replaced(std::string_view text, std::string_view old, std::string_view fresh) {
  std::string result;
  for (size_t at; (at = text.find(old)) != text.npos; text.remove_prefix(at + old.size()))
    result.append(text.substr(0, at)).append(fresh);
  return result.append(text);
}

}  // namespace

std::string read_text(Input& input, size_t most) {
  const size_t most_saved = 2 * most + 8;
  const Bytes bytes = input.read(most_saved + 1);
  if (bytes.size() > most_saved)
    throw InvalidArgument(input.name() + " is longer than the limit of " + std::to_string(most) +
                          " bytes");
  const std::string raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const bool wide = raw.starts_with("\xff\xfe") || raw.starts_with("\xfe\xff");
  auto text = to_utf8(raw, wide ? "UTF-16" : "UTF-8");
  if (!text && !wide) text = to_utf8(raw, "WINDOWS-1252");
  if (!text || text->find('\0') != text->npos)
    throw InvalidArgument(input.name() + " is not text; save it as UTF-8");
  const std::string plain =
      replaced(replaced(replaced(*text, "\ufeff", ""), "\u00a0", " "), "\r\n", "\n");
  constexpr std::string_view kBlank = " \t\r\n\x1a";
  const size_t first = plain.find_first_not_of(kBlank);
  return first == plain.npos ? "" : plain.substr(first, plain.find_last_not_of(kBlank) + 1 - first);
}

}  // namespace abebench::tools
