#include "abebench/schemes/kpabe_rows.h"

#include <algorithm>
#include <system_error>

#include "abebench/core/error.h"
#include "abebench/ring/packing.h"

namespace abebench::kpabe {
namespace {

constexpr std::string_view kKind = "kpabe row file";

Bytes header(const Params& params) { return wrap(kKind, params.description(), {}); }

size_t packed_bytes(const Params& params) {
  return params.m() * params.ring().n() * params.ring().k() / 8;
}

Digest checksum(const Params& params, size_t index, std::span<const std::byte> packed) {
  return sha256({Writer(params.ring()).count(index).bytes(), packed});
}

void write(std::ostream& file, std::span<const std::byte> bytes) {
  file.write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

// Fewer bytes if the file ends.
Bytes read(std::istream& file, size_t size) {
  Bytes bytes(size);
  bytes.resize(file.read(reinterpret_cast<char*>(bytes.data()), size).gcount());
  if (file.eof()) file.clear();
  return bytes;
}

}  // namespace

SharedRow MemoryRows::get(size_t index) {
  require(rows_.contains(index), "a row of the ciphertext or of the gate keys is missing");
  return rows_.at(index);
}

void ResidentRows::put(size_t index, SharedRow row) {
  resident_.erase(index);
  if (!machine_.has_room()) return overflow_->put(index, std::move(row));
  resident_[index] = machine_.hold(std::move(row));
}

SharedRow ResidentRows::get(size_t index) {
  return resident_.contains(index) ? machine_.fetch(resident_[index]) : overflow_->get(index);
}

void ResidentRows::store(RowMachine& machine, size_t index, const RowMachine::Slot& row) {
  resident_.erase(index);
  if (&machine != &machine_ || !machine.has_room()) return Rows::store(machine, index, row);
  resident_[index] = row;
}

RowMachine::Slot ResidentRows::load(RowMachine& machine, size_t index) {
  const bool is_there = &machine == &machine_ && resident_.contains(index);
  return is_there ? resident_[index] : Rows::load(machine, index);
}

void Outbox::send(size_t index, RowMachine::Slot row) {
  pending_.emplace_back(index, std::move(row));
  flush(delay_);
}

void Outbox::flush(size_t keep) {
  for (; pending_.size() > keep; pending_.pop_front())
    rows_.store(machine_, pending_.front().first, pending_.front().second);
}

void write_plain_row(const Params& params, const PlainRow& row, Writer& out) {
  params.shape().require_fits(row);
  for (const Coeffs& element : row) out.coefficients(element);
}

SharedRow read_plain_row(const Params& params, Reader& in) {
  auto row = std::make_shared<PlainRow>();
  while (row->size() < params.m()) row->push_back(in.coefficients());
  return row;
}

FileRows::FileRows(const Params& params, const std::filesystem::path& path, std::ios::openmode mode)
    : params_(params), path_(path), file_(path, mode | std::ios::binary | std::ios::in) {
  require_sound("open");
}

void FileRows::require_sound(const char* action) {
  if (file_) return;
  file_.clear();
  throw std::system_error(errno, std::generic_category(),
                          std::string("cannot ") + action + " " + path_);
}

FileRows FileRows::create(const Params& params, const std::filesystem::path& path) {
  FileRows rows(params, path, std::ios::out | std::ios::trunc);
  write(rows.file_, header(params));
  return rows;
}

FileRows FileRows::open(const Params& params, const std::filesystem::path& path) {
  FileRows rows(params, path, std::ios::in);
  unwrap(kKind, params.description(), read(rows.file_, header(params).size()));
  return rows;
}

uint64_t FileRows::bytes(const Params& params, size_t rows) {
  return header(params).size() + uint64_t{rows} * (packed_bytes(params) + sizeof(Digest));
}

void FileRows::put(size_t index, SharedRow row) {
  Writer out(params_.ring());
  write_plain_row(params_, *row, out);
  file_.seekp(bytes(params_, index));
  write(file_, out.bytes());
  write(file_, checksum(params_, index, out.bytes()));
  file_.flush();
  require_sound("write");
}

SharedRow FileRows::get(size_t index) {
  file_.seekg(bytes(params_, index));
  const Bytes packed = read(file_, packed_bytes(params_)), stored = read(file_, sizeof(Digest));
  require_sound("read");
  if (!std::ranges::equal(stored, checksum(params_, index, packed))) {
    throw FormatError(path_ + ": row " + std::to_string(index) + " is missing or damaged");
  }
  Reader in(params_.ring(), packed);
  return read_plain_row(params_, in);
}

}  // namespace abebench::kpabe
