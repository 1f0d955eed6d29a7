// The attributes of a key, and how a number becomes attributes.
//
// A key's number becomes one attribute, such as `level#64=4..7`, for each interval that contains
// it: an aligned interval of each length 2^i, and those from 2^8, 2^16 and 2^32 to the largest
// value. A comparison is an `or` of disjoint intervals, so decrypting it uses only one leaf.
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

// An attribute is written `name`, `name = N` or `name = N#bits`; a list has commas between them.
// These throw InvalidArgument for bad syntax, for two values of one name, and past kMaxAttributes.
Attributes parse_attributes(std::span<const std::string> texts);
Attributes parse_attribute_list(std::string_view text);
// The texts from which parse_attributes() makes these.
std::vector<std::string> spell_attributes(const Attributes& held);

}  // namespace abebench::policy
