// What all stored objects are made of: raw bytes, counts of four bytes with the lowest first, and
// text, which is its length as a count and then its bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abebench/core/error.h"
#include "abebench/core/wipe.h"

namespace abebench {

// A vector of bytes that is zeroed when it dies or grows. It converts to and from a plain vector,
// which is not.
struct Bytes : SecretVector<std::byte> {
  using SecretVector<std::byte>::vector;
  Bytes() = default;
  Bytes(const std::vector<std::byte>& plain) : Bytes(plain.begin(), plain.end()) {}
  operator std::vector<std::byte>() const { return {begin(), end()}; }
  // Not constant-time.
  friend bool operator==(const Bytes& a, const Bytes& b) { return std::ranges::equal(a, b); }
};

void append(Bytes& to, std::span<const std::byte> bytes);

// `Self` is the derived writer. Each method returns it, so a chain of calls can mix in its methods.
template <class Self>
class ByteWriter {
 public:
  Self& raw(std::span<const std::byte> bytes) {
    append(bytes_, bytes);
    return static_cast<Self&>(*this);
  }

  // Throws InvalidArgument from 2^32 on.
  Self& count(size_t value) {
    require(value <= UINT32_MAX, "a count or a length must be below 2^32");
    for (int shift = 0; shift < 32; shift += 8) bytes_.push_back(std::byte(value >> shift));
    return static_cast<Self&>(*this);
  }

  Self& text(std::string_view text) {
    return count(text.size()).raw(std::as_bytes(std::span(text)));
  }

  const Bytes& bytes() const { return bytes_; }

 protected:
  Bytes bytes_;
};

// Each method throws FormatError if the bytes run out. The bytes must outlive the reader.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::span<const std::byte> raw(size_t size);
  size_t count();
  std::string text();
  std::span<const std::byte> rest() const { return rest_; }
  // Throws FormatError if bytes are left.
  void finish() const;

 private:
  std::span<const std::byte> rest_;
};

}  // namespace abebench
