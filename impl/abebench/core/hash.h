// Hashes, from OpenSSL.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include "abebench/core/wipe.h"

namespace abebench {

using Digest = SecretArray<std::byte, 32>;  // It may be a seed or a key.
using Parts = std::initializer_list<std::span<const std::byte>>;

// The first 32 bytes of SHAKE256(domain || 0x00 || message). The parts of a message are simply
// joined.
Digest hash_parts(std::string_view domain, Parts message);

// SHA-256, for bulk data: several times faster on CPUs that have instructions for it.
Digest sha256(Parts message);

// RFC 9380, Sections 5.3.1 and 5.3.3, with SHA-256. Throws InvalidArgument for an empty tag, and
// past 8160 bytes of output.
void expand_message_xmd(std::string_view tag, std::string_view message, std::span<std::byte> out);

// RFC 5869.
void hkdf_sha256(std::span<const std::byte> secret, const Digest& salt, std::string_view info,
                 std::span<std::byte> out);

inline Digest hash(std::string_view domain, std::span<const std::byte> message) {
  return hash_parts(domain, {message});
}

inline Digest hash(std::string_view domain, std::string_view message) {
  return hash(domain, std::as_bytes(std::span(message)));
}

}  // namespace abebench
