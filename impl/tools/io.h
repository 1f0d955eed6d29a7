// Files and pipes. The path "-" is the standard input or output. Failures throw std::system_error,
// with the path in the message.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "abebench/core/envelope.h"

namespace abebench::tools {

using Pieces = std::span<const std::span<std::byte>>;

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { reset(-1); }

  int get() const { return number_; }
  void reset(int number);

 private:
  int number_;
};

class Input {
 public:
  explicit Input(const std::string& path);

  const std::string& name() const { return name_; }
  // Fills the pieces in order, and returns the bytes read. They are fewer only at the end.
  size_t read(Pieces pieces);
  Bytes read(size_t most);

 private:
  std::string name_;
  Descriptor file_;
};

// A regular file appears whole at commit(), or not at all, and until then an old one stays. Pipes
// and devices are written as the data comes.
class Output {
 public:
  enum class Readers { usual, owner };
  // Whether commit() waits until the file and its name are on the disk.
  enum class Sync { yes, no };

  Output(const std::string& path, Readers readers, Sync sync = Sync::yes);
  Output(const Output&) = delete;
  ~Output();

  void write(Pieces pieces);
  void write(Bytes bytes) { write(std::array{std::span(bytes)}); }
  // commit() will call this just before it replaces a regular file, or makes one.
  void before_commit(std::function<void()> action) { before_commit_ = std::move(action); }
  void commit();

 private:
  std::string name_;
  Sync sync_;
  std::function<void()> before_commit_;
  Descriptor file_;
  // The target is empty unless it is a regular file. The draft is empty while the data has no name.
  std::filesystem::path target_, draft_;
};

// Writes to the standard output.
void print(std::string_view text);
// Waits until a file or a folder is on the disk.
void sync_to_disk(const std::filesystem::path& path);

// Whether writing to `output` would replace `input`. Neither need exist yet.
bool overwrites(const std::string& output, const std::string& input);

}  // namespace abebench::tools
