// Text from a user's file, however it was saved.
#pragma once

#include "tools/io.h"

namespace abebench::tools {

// Reads UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Returns trimmed UTF-8 with plain
// spaces and newlines. Throws InvalidArgument if the input is not text, or is too long for `most`.
std::string read_text(Input& input, size_t most);

}  // namespace abebench::tools
