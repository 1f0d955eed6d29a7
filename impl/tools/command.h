// What the commands share: options, help, errors, and care for the user's files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "abebench/core/backend.h"
#include "abebench/core/rng.h"

namespace abebench::tools {

struct Option {
  char letter;  // Zero for none.
  const char* name;
  const char* value;  // Its name in the help, or null for a flag.
  const char* help;
};

constexpr Option kKeepOption = {'k', "keep-input-file", nullptr,
                                "accepted; the input is always kept"};
constexpr Option kForceOption = {0, "force", nullptr, "replace a file that -o does not name"};
constexpr Option kBackendOption = {
    0, "backend", "NAME", "cuda, or portable for AES in software; by default, OpenSSL's best"};

struct Arguments {
  bool has(const std::string& option) const { return options.contains(option); }
  std::string get(const std::string& option, const std::string& fallback) const {
    return has(option) ? options.at(option) : fallback;
  }
  Rng rng() const { return has("deterministic") ? Rng::from_seed("cpabe") : Rng::from_os(); }
  // Throws Unavailable.
  Backend backend() const;

  std::map<std::string, std::string> options;  // By their long names.
  std::vector<std::string> operands;
};

struct Command {
  // Returns the exit status: 0, 2 for bad arguments, and 1 for any other failure.
  int main(int argc, char** argv) const;

  const char* name;
  const char* usage;
  const char* description;
  size_t least_operands, most_operands;
  std::vector<Option> options;  // Beside -h, -v and -d.
  void (*run)(const Arguments&);
};

// Throws InvalidArgument if the output would replace one of the inputs, or any master key.
void require_harmless(const std::string& output, const std::vector<std::string>& inputs);
// Throws InvalidArgument if the output would replace a file, unless the user has named it with
// `option` or has given --force.
void require_consent(const Arguments& arguments, const std::string& option,
                     const std::string& output);
// Call this before writing to `path`. If it holds a key, copies that to the first free name of
// PATH.old, PATH.old2 and so on, and tells the user.
void keep_old_key(const std::string& path);

// Replaces ASCII control characters by spaces, so that untrusted text cannot steer the terminal.
std::string printable(std::string text);

}  // namespace abebench::tools
