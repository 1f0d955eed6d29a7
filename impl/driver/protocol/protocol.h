// Answers the jobs of the driver protocol (docs/formats.md).
#pragma once

#include <string>

#include "driver/protocol/job.h"

namespace abebench::driver {

// A program that answers with schemes of its own, by the driver's protocol. They have no vectors.
struct Guest {
  std::string impl;
  std::vector<std::string> schemes;  // Those that it lists. `measure` gets every name.
  std::function<Json(Job&)> measure;
};

// Answers one line of input: with one record, or with the lines of the vectors. Whatever goes wrong
// becomes a record that says why.
void answer(const std::string& line, const Emit& emit, const Guest* guest = nullptr);

// A reply as it is printed, without the line's end.
std::string to_line(const Json& reply);

// Tells malloc to keep freed memory, or a loop of large operations would time page faults.
void keep_freed_memory();

}  // namespace abebench::driver
