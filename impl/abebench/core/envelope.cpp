#include "abebench/core/envelope.h"

#include <algorithm>
#include <string>

#include "abebench/core/error.h"
#include "abebench/core/hash.h"
#include "abebench/core/secret.h"

namespace abebench {
namespace {

constexpr std::string_view kMagic = "ABEB";
constexpr std::byte kVersion{1};
constexpr size_t kTagSize = 8;

using View = std::span<const std::byte>;

View view(std::string_view text) { return std::as_bytes(std::span(text)); }
View tag(const Digest& digest) { return View(digest).first(kTagSize); }
Digest fingerprint(std::string_view params) { return hash("abebench params", params); }
Digest checksum(View bytes) { return hash("abebench checksum", bytes); }

}  // namespace

Bytes wrap(std::string_view kind, std::string_view params, View payload) {
  require(kind.size() < 256, "the name of a kind must be shorter than 256 bytes");
  Bytes out;
  append(out, view(kMagic));
  out.push_back(kVersion);
  out.push_back(static_cast<std::byte>(kind.size()));
  append(out, view(kind));
  append(out, tag(fingerprint(params)));
  append(out, payload);
  append(out, tag(checksum(out)));
  return out;
}

View unwrap(std::string_view kind, std::string_view params, View bytes) {
  ByteReader in(bytes);
  if (!std::ranges::equal(in.raw(kMagic.size()), view(kMagic))) {
    throw FormatError("this is not an abebench key or ciphertext");
  }
  if (const std::byte version = in.raw(1)[0]; version != kVersion) {
    throw FormatError("format version " + std::to_string(std::to_integer<int>(version)) +
                      " is unknown: the data is damaged or comes from a newer abebench");
  }
  const View stored_kind = in.raw(std::to_integer<size_t>(in.raw(1)[0]));
  const View stored_params = in.raw(kTagSize);
  const View rest = in.rest();
  if (rest.size() < kTagSize ||
      !same_bytes(rest.last(kTagSize).data(), checksum(bytes.first(bytes.size() - kTagSize)).data(),
                  kTagSize)) {
    throw FormatError("the checksum is wrong: the data is damaged, cut short or extended");
  }
  if (!std::ranges::equal(stored_kind, view(kind))) {
    const std::string found(reinterpret_cast<const char*>(stored_kind.data()), stored_kind.size());
    throw FormatError("expected a " + std::string(kind) + ", found a " + found);
  }
  if (!std::ranges::equal(stored_params, tag(fingerprint(params)))) {
    throw FormatError("this " + std::string(kind) + " was made for other parameters than " +
                      std::string(params));
  }
  return rest.first(rest.size() - kTagSize);
}

}  // namespace abebench
