// Where the rows of a ciphertext or of a policy's gate keys are kept, one for each wire. They can
// take gigabytes, so the scheme handles one at a time.
#pragma once

#include <deque>
#include <filesystem>
#include <fstream>
#include <map>

#include "abebench/ring/packing.h"
#include "abebench/schemes/kpabe_params.h"

namespace abebench::kpabe {

class Rows {
 public:
  virtual ~Rows() = default;
  virtual void put(size_t index, SharedRow row) = 0;
  virtual SharedRow get(size_t index) = 0;

  // The same, from and to a machine's memory.
  virtual void store(RowMachine& machine, size_t index, const RowMachine::Slot& row) {
    put(index, machine.fetch(row));
  }
  virtual RowMachine::Slot load(RowMachine& machine, size_t index) {
    return machine.hold(get(index));
  }
};

class MemoryRows final : public Rows {
 public:
  void put(size_t index, SharedRow row) override { rows_[index] = std::move(row); }
  // Throws InvalidArgument for a row that was never put.
  SharedRow get(size_t index) override;

 private:
  std::map<size_t, SharedRow> rows_;
};

// Rows that stay in a machine's own memory as far as it has room, and otherwise go to `overflow`.
// The machine must outlive them.
class ResidentRows final : public Rows {
 public:
  ResidentRows(RowMachine& machine, std::unique_ptr<Rows> overflow)
      : machine_(machine), overflow_(std::move(overflow)) {}

  void put(size_t index, SharedRow row) override;
  SharedRow get(size_t index) override;
  void store(RowMachine& machine, size_t index, const RowMachine::Slot& row) override;
  RowMachine::Slot load(RowMachine& machine, size_t index) override;

 private:
  RowMachine& machine_;
  std::unique_ptr<Rows> overflow_;
  std::map<size_t, RowMachine::Slot> resident_;
};

// Stores each row only once `delay` later ones are under way, so that the machine stays busy.
class Outbox {
 public:
  Outbox(RowMachine& machine, Rows& rows, size_t delay)
      : machine_(machine), rows_(rows), delay_(std::max<size_t>(delay, 1)) {}

  void send(size_t index, RowMachine::Slot row);
  void flush(size_t keep = 0);

 private:
  RowMachine& machine_;
  Rows& rows_;
  size_t delay_;
  std::deque<std::pair<size_t, RowMachine::Slot>> pending_;
};

// A row's m elements, packed. Reading throws FormatError.
void write_plain_row(const Params& params, const PlainRow& row, Writer& out);
SharedRow read_plain_row(const Params& params, Reader& in);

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
