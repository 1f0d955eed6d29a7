#include "tools/encrypted_file.h"

#include <cstring>

namespace abebench::tools {
namespace {

// A transfer in text mode would change this line end, and so is caught at once.
constexpr std::string_view kMagic = "CPABE\r\n";
constexpr std::byte kVersion{1};
constexpr size_t kSizeBytes = 4, kPrefixBytes = kMagic.size() + 1 + kSizeBytes;

struct Derived {
  BodyKeys body;
  AesBlock header_tag;
};

Derived derive(const Bytes& secret, const Bytes& prefix, const Bytes& header) {
  Derived derived;
  hkdf_sha256(secret, sha256({prefix, header}), "abebench cpabe file",
              std::as_writable_bytes(std::span(&derived, 1)));
  return derived;
}

struct Writer : ByteWriter<Writer> {};

Bytes prefix_for(const Bytes& header) {
  return Writer()
      .raw(std::as_bytes(std::span(kMagic)))
      .raw({&kVersion, 1})
      .count(header.size())
      .bytes();
}

size_t header_size(const Bytes& prefix) {
  if (!is_encrypted_file(prefix))
    throw FormatError("this is not a file from abebench's cpabe-enc, or its start is damaged");
  if (const std::byte version = prefix[kMagic.size()]; version != kVersion) {
    throw FormatError("format version " + std::to_string(int(version)) +
                      " is unknown: the file is damaged or comes from a newer abebench");
  }
  const size_t size = ByteReader(std::span(prefix).first(kPrefixBytes).last(kSizeBytes)).count();
  if (size > kMaxObjectBytes) throw FormatError("the file's header is damaged: its size is absurd");
  return size;
}

Header decode_header(const Bytes& bytes) {
  try {
    return decode<bsw::Ciphertext>(bytes);
  } catch (const FormatError& error) {
    throw FormatError(std::string("the file's header is damaged (") + error.what() + ")");
  }
}

constexpr const char* kTampered = "the file's header is damaged, or the key was tampered with";

Bytes unlock(const PublicKey& pub, const PrivateKey& key, const Header& header) {
  if (!same_authority(key, pub))
    throw WrongKey("the private key is of another authority than the public key");
  if (!same_authority(key, header))
    throw WrongKey("the file was encrypted for another authority than this key's");
  const bsw::PreparedSecret secret(key.groups, key.object, cpabe::Use::once);
  if (key.notion == kem::Notion::cpa) {  // It needs none of the public key's tables.
    if (const auto m = bsw::decrypt(secret, header.object)) return m->group->encode(*m);
  } else {
    try {
      if (auto found = Kem(pub.groups, pub.object, pub.notion).decapsulate(secret, header.object))
        return std::move(*found);
    } catch (const kem::Rejected&) {
      throw FormatError(kTampered);
    }
  }
  const std::string& text = header.object.structure.text();
  throw WrongKey("the key's attributes do not satisfy the file's policy" +
                 (text.size() <= 200 ? ": " + text : ""));
}

std::pair<Bytes, BodyKeys> read_header(const PublicKey& pub, const PrivateKey& key, Input& in) {
  const Bytes prefix = in.read(kPrefixBytes), header = in.read(header_size(prefix));
  AesBlock tag{};
  in.read(std::array{std::span<std::byte>(tag)});
  Bytes secret = unlock(pub, key, decode_header(header));
  const Derived keys = derive(secret, prefix, header);
  if (!same_tag(tag, keys.header_tag)) throw FormatError(kTampered);
  return {std::move(secret), keys.body};
}

}  // namespace

bool is_encrypted_file(const Bytes& start) {
  return start.size() >= kPrefixBytes &&
         std::memcmp(start.data(), kMagic.data(), kMagic.size()) == 0;
}

Header header_of(const Bytes& start) {
  const size_t end = std::min(kPrefixBytes + header_size(start), start.size());
  return decode_header({start.begin() + kPrefixBytes, start.begin() + end});
}

Bytes file_secret(const PublicKey& pub, const PrivateKey& key, Input& in) {
  return read_header(pub, key, in).first;
}

Phases encrypt_file(const PublicKey& pub, const policy::AccessStructure& structure, Backend backend,
                    Input& in, Output& out, Rng& rng) {
  PhaseClock clock;
  const auto [secret, capsule] =
      Kem(pub.groups, pub.object, pub.notion).encapsulate(structure, rng);
  Bytes header = encode(Header{pub.groups, pub.notion, pub.authority, capsule});
  Bytes prefix = prefix_for(header);
  Derived keys = derive(secret, prefix, header);
  clock.charge(&Phases::policy);
  out.write(std::array<std::span<std::byte>, 3>{prefix, header, keys.header_tag});
  clock.charge(&Phases::write);
  encrypt_body(keys.body, backend, in, out, clock);
  out.commit();
  clock.charge(&Phases::write);
  return clock.spent();
}

Phases decrypt_file(const PublicKey& pub, const PrivateKey& key, Backend backend, Input& in,
                    Output& out) try {
  PhaseClock clock;
  const BodyKeys keys = read_header(pub, key, in).second;
  clock.charge(&Phases::policy);
  decrypt_body(keys, backend, in, out, clock);
  out.commit();
  clock.charge(&Phases::write);
  return clock.spent();
} catch (const FormatError& error) {
  throw FormatError(in.name() + ": " + error.what());
}

}  // namespace abebench::tools
