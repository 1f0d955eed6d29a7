// What cpabe-show prints about a key or an encrypted file.
#pragma once

#include <string>
#include <vector>

#include "tools/io.h"

namespace abebench::tools {

// Pairs of a title and its text. None holds a secret. Throws FormatError.
std::vector<std::pair<std::string, std::string>> describe(Input& in);

}  // namespace abebench::tools
