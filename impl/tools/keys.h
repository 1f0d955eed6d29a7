// The toolkit's keys: objects of schemes/bsw.h, each with its curve, notion and authority.
#pragma once

#include "abebench/kem/pairings.h"
#include "tools/io.h"

namespace abebench::tools {

constexpr size_t kMaxObjectBytes = 8 << 20;

// A key that is sound, but does not open the file or fit the other keys.
struct WrongKey : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Kem = kem::Kem<kem::OnPairings<abe::Bsw>>;

template <class Object>
struct Issued {
  const pairing::Groups& groups;
  kem::Notion notion;
  Digest authority;  // The hash of the public key.
  Object object;
};

using PublicKey = Issued<bsw::PublicKey>;
using MasterKey = Issued<bsw::MasterKey>;
using PrivateKey = Issued<bsw::SecretKey>;
using Header = Issued<bsw::Ciphertext>;

std::pair<PublicKey, MasterKey> setup(const pairing::Groups& groups, kem::Notion notion, Rng& rng);

// Whether both have the same curve, notion and public key.
bool same_authority(const auto& a, const auto& b) {
  return &a.groups == &b.groups && a.notion == b.notion && a.authority == b.authority;
}

// Throws WrongKey unless the two keys belong together.
PrivateKey keygen(const PublicKey& pub, const MasterKey& master, const policy::Attributes& held,
                  Rng& rng);

// Throws InvalidArgument above kMaxObjectBytes.
template <class Object>
Bytes encode(const Issued<Object>& issued);
// These throw FormatError.
template <class Object>
Issued<Object> decode(std::span<const std::byte> bytes);
template <class Object>
Issued<Object> read_key(const std::string& path);

// These tell the kind of a key from its first bytes alone, so a damaged key is recognised too.
template <class Object>
bool is_a(std::span<const std::byte> bytes);
bool holds_master_key(const std::string& path);
bool holds_key(const std::string& path);

}  // namespace abebench::tools
