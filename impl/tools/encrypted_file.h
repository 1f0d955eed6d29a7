// A file under a policy: the CP-ABE encapsulates a secret, which gives the keys for the
// contents. docs/toolkit.md has the layout.
#pragma once

#include "tools/chunks.h"
#include "tools/keys.h"

namespace abebench::tools {

// Both commit the output when all is done. The back end is that of the cipher.
Phases encrypt_file(const PublicKey& pub, const policy::AccessStructure& structure, Backend backend,
                    Input& in, Output& out, Rng& rng);
// Throws WrongKey, or FormatError for a damaged file.
Phases decrypt_file(const PublicKey& pub, const PrivateKey& key, Backend backend, Input& in,
                    Output& out);
// Gives only the file's secret, so that other code can check the rest of the file.
Bytes file_secret(const PublicKey& pub, const PrivateKey& key, Input& in);

// These two need no key, and so cannot authenticate the header. `start` is the first kMaxHeadBytes
// of a file, or all of a shorter one. header_of throws FormatError.
constexpr size_t kMaxHeadBytes = kMaxObjectBytes + 64;
bool is_encrypted_file(const Bytes& start);
Header header_of(const Bytes& start);

}  // namespace abebench::tools
