#include "abebench/policy/attributes.h"

#include <algorithm>
#include <bit>
#include <map>

#include "abebench/core/error.h"
#include "abebench/policy/look_alikes.h"

namespace abebench::policy {
namespace {

constexpr uint64_t kTails[] = {1ull << 8, 1ull << 16, 1ull << 32};

std::string interval(std::string_view name, int bits, uint64_t low, uint64_t high) {
  return std::string(name) + "#" + std::to_string(bits) + "=" + std::to_string(low) + ".." +
         std::to_string(high);
}

std::string quoted_if_needed(const std::string& name) {
  try {
    if (parse_attributes({&name, 1}) == Attributes{name}) return name;
  } catch (const InvalidArgument&) {
  }
  return '"' + name + '"';
}

class Collector {
 public:
  void read(Tokens& tokens) {
    const Tokens start = tokens;
    const std::string name(tokens.name());
    if (tokens.skip("=") || tokens.skip("==")) {
      const auto [value, bits] = tokens.number();
      const auto [entry, is_new] = values_.emplace(name, std::pair(value, bits));
      if (entry->second != std::pair(value, bits))
        start.fail("'" + name + "' has another value already");
      add(name, {value, bits});
    } else {
      all.insert(name);
    }
    if (all.size() > kMaxAttributes)
      start.fail("there are more than 16384 attributes, a number counting as its bits");
  }

  Attributes all;

 private:
  void add(std::string_view name, Number number) {
    for (int i = 0; i < number.bits; ++i) {
      const uint64_t mask = (1ull << i) - 1;
      all.insert(interval(name, number.bits, number.value & ~mask, number.value | mask));
    }
    for (const uint64_t tail : kTails) {
      if (number.value >= tail) all.insert(interval(name, number.bits, tail, number.largest()));
    }
  }

  std::map<std::string, std::pair<uint64_t, int>> values_;
};

}  // namespace

std::vector<std::string> intervals(std::string_view name, Number low, uint64_t high) {
  std::vector<std::string> all;
  for (uint64_t start = low.value, end = 0; all.empty() || end < high; start = end + 1) {
    if (high == low.largest() && std::ranges::count(kTails, start)) {
      end = high;
    } else {
      uint64_t mask = (1ull << std::min(std::countr_zero(start), low.bits - 1)) - 1;
      if (start == 0 && high == low.largest()) mask &= kTails[0] - 1;
      while (mask > high - start) mask >>= 1;
      end = start | mask;
    }
    all.push_back(interval(name, low.bits, start, end));
  }
  return all;
}

Attributes parse_attributes(std::span<const std::string> texts) {
  Collector collector;
  for (const std::string& text : texts) {
    const std::string subject = "attribute '" + text.substr(0, 80) + "'";
    const std::string meant = as_meant(subject, text);
    Tokens tokens(subject, meant);
    collector.read(tokens);
    if (!tokens.current().empty())
      tokens.fail("expected the end; a name with spaces or signs needs double quotes");
  }
  return collector.all;
}

// A number is held as many intervals. The one of length 1 gives its value; the rest are skipped.
std::vector<std::string> spell_attributes(const Attributes& held) {
  std::vector<std::string> texts;
  for (const std::string& each : held) {
    const size_t mark = each.rfind('#'), sign = each.rfind('='), dots = each.rfind("..");
    if (!(mark < sign && sign < dots && dots != each.npos)) {
      texts.push_back(quoted_if_needed(each));
    } else if (const auto value = each.substr(dots + 2);
               value == each.substr(sign + 1, dots - sign - 1)) {
      const std::string width = each.substr(mark, sign - mark);
      texts.push_back(quoted_if_needed(each.substr(0, mark)) + " = " + value +
                      (width == "#64" ? "" : width));
    }
  }
  return texts;
}

Attributes parse_attribute_list(std::string_view text) {
  Collector collector;
  const std::string meant = as_meant("attributes", text);
  Tokens tokens("attributes", meant);
  do {
    collector.read(tokens);
  } while (tokens.skip(","));
  if (!tokens.current().empty()) tokens.fail("expected ',' or the end");
  return collector.all;
}

}  // namespace abebench::policy
