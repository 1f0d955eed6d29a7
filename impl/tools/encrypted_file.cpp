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

Derived derive(const pairing::Gt& m, const Bytes& prefix, const Bytes& header) {
  Derived derived;
  hkdf_sha256(m.group->encode(m), sha256({prefix, header}), "abebench cpabe file",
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

pairing::Gt unlock(const PrivateKey& key, const Header& header) {
  if (header.authority != key.authority || &header.groups != &key.groups)
    throw WrongKey("the file was encrypted for another authority than this key's");
  const auto m =
      bsw::decrypt({key.groups, key.object, bsw::PreparedSecret::Use::once}, header.object);
  if (m) return *m;
  const std::string& text = header.object.structure.text();
  throw WrongKey("the key's attributes do not satisfy the file's policy" +
                 (text.size() <= 200 ? ": " + text : ""));
}

std::pair<pairing::Gt, BodyKeys> read_header(const PrivateKey& key, Input& in) {
  const Bytes prefix = in.read(kPrefixBytes), header = in.read(header_size(prefix));
  AesBlock tag{};
  in.read(std::array{std::span<std::byte>(tag)});
  const pairing::Gt m = unlock(key, decode_header(header));
  const Derived keys = derive(m, prefix, header);
  if (!same_tag(tag, keys.header_tag))
    throw FormatError("the file's header is damaged, or the key was tampered with");
  return {m, keys.body};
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

pairing::Gt file_secret(const PrivateKey& key, Input& in) { return read_header(key, in).first; }

Phases encrypt_file(const PublicKey& pub, const policy::AccessStructure& structure, Backend backend,
                    Input& in, Output& out, Rng& rng) {
  PhaseClock clock;
  const bsw::PreparedPublic prepared(pub.groups, pub.object);
  const pairing::Gt m = pow(prepared.Y, pub.groups.random(rng));
  Bytes header =
      encode(Header{pub.groups, pub.authority, bsw::encrypt(prepared, structure, m, rng)});
  Bytes prefix = prefix_for(header);
  Derived keys = derive(m, prefix, header);
  clock.charge(&Phases::policy);
  out.write(std::array<std::span<std::byte>, 3>{prefix, header, keys.header_tag});
  clock.charge(&Phases::write);
  encrypt_body(keys.body, backend, in, out, clock);
  out.commit();
  clock.charge(&Phases::write);
  return clock.spent();
}

Phases decrypt_file(const PrivateKey& key, Backend backend, Input& in, Output& out) try {
  PhaseClock clock;
  const BodyKeys keys = read_header(key, in).second;
  clock.charge(&Phases::policy);
  decrypt_body(keys, backend, in, out, clock);
  out.commit();
  clock.charge(&Phases::write);
  return clock.spent();
} catch (const FormatError& error) {
  throw FormatError(in.name() + ": " + error.what());
}

}  // namespace abebench::tools
