// The errors that the library throws. Each message names the cause.
#pragma once

#include <stdexcept>

namespace abebench {

// A parameter or argument outside its documented range.
struct InvalidArgument : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// Serialised bytes that are damaged, or that hold something other than what was asked for.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A back end that this build or this machine lacks.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* message) {
  if (!condition) throw InvalidArgument(message);
}

}  // namespace abebench
