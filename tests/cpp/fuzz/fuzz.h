// What the fuzzers share. Each is started in an empty folder, and writes its seeds to seeds/ there.
#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "abebench/core/envelope.h"
#include "abebench/core/hash.h"

namespace abebench::fuzz {

using View = std::span<const std::byte>;

// Ends the program, at which libFuzzer keeps the input.
inline void expect(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "violated: %s\n", property);
  std::abort();
}

inline Bytes read_file(const std::filesystem::path& path) {
  Bytes bytes(std::filesystem::file_size(path));
  std::ifstream(path).read(reinterpret_cast<char*>(bytes.data()), bytes.size());
  return bytes;
}

inline void add_seed(View bytes) {
  static int count = 0;
  std::filesystem::create_directory("seeds");
  std::ofstream("seeds/seed-" + std::to_string(count++))
      .write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

inline bool starts_with(View bytes, View start) {
  return bytes.size() >= start.size() && std::ranges::equal(bytes.first(start.size()), start);
}

constexpr size_t kChecksumBytes = 8;

// Gives a frame the right checksum, and likewise the frame within one of the toolkit's objects.
// Otherwise hardly any changed input would get past unwrap(). docs/formats.md has the layouts.
inline void repair(std::span<std::byte> frame) {
  constexpr size_t kKindAt = 6, kAuthorityAndCurve = 33;
  if (frame.size() < kKindAt + kChecksumBytes) return;
  const auto checked = frame.first(frame.size() - kChecksumBytes);
  const size_t contents_at = kKindAt + size_t(frame[kKindAt - 1]) + kChecksumBytes;
  if (checked.size() > contents_at + kAuthorityAndCurve &&
      starts_with(checked.subspan(kKindAt), std::as_bytes(std::span("cpabe", 5)))) {
    repair(checked.subspan(contents_at, checked.size() - contents_at - kAuthorityAndCurve));
  }
  std::copy_n(hash("abebench checksum", View(checked)).begin(), kChecksumBytes, checked.end());
}

// Each fuzzer defines these. try_input lets every error through that the reader must not throw.
void set_up();
void try_input(Bytes input);

}  // namespace abebench::fuzz
