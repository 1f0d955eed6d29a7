// The frame around every serialised key and ciphertext. docs/formats.md has the layout.
#pragma once

#include "abebench/core/bytes.h"

namespace abebench {

// `kind` names the object, such as "bv-pre ciphertext". `params` is any text that pins down the
// parameters; only its hash is stored.
Bytes wrap(std::string_view kind, std::string_view params, std::span<const std::byte> payload);

// Returns the payload, a view into `bytes`. Throws FormatError if the bytes are damaged, come from
// a newer version, or hold another kind or other parameters. The checksum stops accidents, not
// forgery.
std::span<const std::byte> unwrap(std::string_view kind, std::string_view params,
                                  std::span<const std::byte> bytes);

}  // namespace abebench
