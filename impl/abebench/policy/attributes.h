// The attributes of a key, and how a number becomes attributes.
//
// A number stands for the intervals that hold it: one aligned interval of each length 2^i, and
// those from 2^8, 2^16 and 2^32 to the end. Each is an attribute, such as `level#64=4..7`. A
// comparison is an `or` of disjoint intervals, so it costs one leaf to decrypt.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "abebench/policy/tokens.h"

namespace abebench::policy {

using Attributes = std::set<std::string>;

constexpr size_t kMaxAttributes = 16384;

// The fewest intervals that make up low.value to `high`. In: low.value <= high <= low.largest().
std::vector<std::string> intervals(std::string_view name, Number low, uint64_t high);

// Each text is one `name`, `name = N` or `name = N#bits`; or a list of them has commas between.
// These throw InvalidArgument for bad syntax, for two values of one name, and past kMaxAttributes.
Attributes parse_attributes(std::span<const std::string> texts);
Attributes parse_attribute_list(std::string_view text);
// The texts from which parse_attributes() makes these.
std::vector<std::string> spell_attributes(const Attributes& held);

}  // namespace abebench::policy
