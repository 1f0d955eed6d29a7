// Where the rows of a ciphertext or of a policy's gate keys are kept, one for each wire. They can
// take gigabytes, so the scheme handles one at a time.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>

#include "abebench/schemes/kpabe_params.h"

namespace abebench::kpabe {

class Rows {
 public:
  virtual ~Rows() = default;
  virtual void put(size_t index, SharedRow row) = 0;
  virtual SharedRow get(size_t index) = 0;
};

class MemoryRows final : public Rows {
 public:
  void put(size_t index, SharedRow row) override { rows_[index] = std::move(row); }
  // Throws InvalidArgument for a row that was never put.
  SharedRow get(size_t index) override;

 private:
  std::map<size_t, SharedRow> rows_;
};

// A frame that names the parameters, then records of one size: a packed row and its checksum.
// Throws std::system_error if the system refuses, and FormatError for a missing, moved or damaged
// row.
class FileRows final : public Rows {
 public:
  // The first replaces the file. The parameters must outlive the object.
  static FileRows create(const Params& params, const std::filesystem::path& path);
  static FileRows open(const Params& params, const std::filesystem::path& path);
  // The size of a file of so many rows.
  static uint64_t bytes(const Params& params, size_t rows);

  void put(size_t index, SharedRow row) override;
  SharedRow get(size_t index) override;

 private:
  FileRows(const Params& params, const std::filesystem::path& path, std::ios::openmode mode);
  void require_sound(const char* action);

  const Params& params_;
  std::string path_;
  std::fstream file_;
};

}  // namespace abebench::kpabe
