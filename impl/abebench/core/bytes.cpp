#include "abebench/core/bytes.h"

#include <algorithm>
#include <utility>

#include "abebench/core/interrupt.h"

namespace abebench {

// Not inlined, because GCC 12 would then warn of an overflow that cannot happen.
[[gnu::noinline]] void append(Bytes& to, std::span<const std::byte> bytes) {
  Interruptible::poll();
  to.resize(to.size() + bytes.size());
  std::ranges::copy(bytes, to.end() - bytes.size());
}

std::span<const std::byte> ByteReader::raw(size_t size) {
  Interruptible::poll();
  if (rest_.size() < size) throw FormatError("the data is cut short");
  return std::exchange(rest_, rest_.subspan(size)).first(size);
}

size_t ByteReader::count() {
  size_t value = 0;
  for (int i = 0; const std::byte byte : raw(4)) value |= size_t(byte) << 8 * i++;
  return value;
}

std::string ByteReader::text() {
  const auto bytes = raw(count());
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void ByteReader::finish() const {
  if (!rest_.empty()) throw FormatError("there is more data than the object holds");
}

}  // namespace abebench
