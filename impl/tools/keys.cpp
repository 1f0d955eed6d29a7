#include "tools/keys.h"

#include <algorithm>

namespace abebench::tools {
namespace {

template <class Object>
constexpr std::string_view kKind = "cpabe file header";
template <>
constexpr std::string_view kKind<bsw::PublicKey> = "cpabe public key";
template <>
constexpr std::string_view kKind<bsw::MasterKey> = "cpabe master key";
template <>
constexpr std::string_view kKind<bsw::SecretKey> = "cpabe private key";

constexpr std::string_view kParams = "cpabe";

constexpr size_t kKindBytes = 32;  // An envelope names its kind within its first 32 bytes.

// Empty unless it is a regular file.
Bytes start_of(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return {};
  return Input(path).read(kKindBytes);
}

// The last byte of an object is its curve, with this bit for Notion::cca.
constexpr std::byte kCcaBit{0x80};

Digest authority_of(const pairing::Groups& groups, kem::Notion notion, const bsw::PublicKey& key) {
  return hash(notion == kem::Notion::cca ? "abebench authority cca" : "abebench authority",
              serialise(groups, key));
}

}  // namespace

std::pair<PublicKey, MasterKey> setup(const pairing::Groups& groups, kem::Notion notion, Rng& rng) {
  const auto [pub, master] = Kem::setup(groups, notion, rng);
  const Digest authority = authority_of(groups, notion, pub);
  return {{groups, notion, authority, pub}, {groups, notion, authority, master}};
}

PrivateKey keygen(const PublicKey& pub, const MasterKey& master, const policy::Attributes& held,
                  Rng& rng) {
  if (!same_authority(pub, master) ||
      !is_consistent(pub.groups, bsw::Authority{pub.object, master.object}))
    throw WrongKey(kem::kOtherAuthority);
  return {pub.groups, pub.notion, pub.authority,
          Kem(pub.groups, pub.object, pub.notion).keygen({master.object}, held, rng)};
}

template <class Object>
Bytes encode(const Issued<Object>& issued) {
  Bytes payload = serialise(issued.groups, issued.object);
  payload.insert(payload.end(), issued.authority.begin(), issued.authority.end());
  payload.push_back(std::byte(issued.groups.curve()) |
                    (issued.notion == kem::Notion::cca ? kCcaBit : std::byte{}));
  Bytes bytes = wrap(kKind<Object>, kParams, payload);
  require(bytes.size() <= kMaxObjectBytes, "the key would be larger than the limit of 8 MB");
  return bytes;
}

template <class Object>
Issued<Object> decode(std::span<const std::byte> bytes) {
  const auto payload = unwrap(kKind<Object>, kParams, bytes);
  Digest authority;
  if (payload.size() <= authority.size() ||
      size_t(payload.back() & ~kCcaBit) >= std::size(pairing::kCurves))
    throw FormatError("its curve is unknown: the data is damaged or comes from a newer abebench");
  const auto& groups = pairing::Groups::of(pairing::Curve(payload.back() & ~kCcaBit));
  const auto notion = (payload.back() & kCcaBit) == kCcaBit ? kem::Notion::cca : kem::Notion::cpa;
  const auto object = payload.first(payload.size() - authority.size() - 1);
  std::copy_n(payload.begin() + object.size(), authority.size(), authority.begin());
  Issued<Object> issued{groups, notion, authority, bsw::deserialise<Object>(groups, object)};
  if constexpr (std::is_same_v<Object, bsw::PublicKey>) {
    if (authority != authority_of(groups, notion, issued.object))
      throw FormatError("the key is damaged");
  }
  return issued;
}

template <class Object>
Issued<Object> read_key(const std::string& path) {
  Input input(path);
  // Reading one byte past the limit makes the checksum of an overlong file fail.
  const Bytes bytes = input.read(kMaxObjectBytes + 1);
  try {
    return decode<Object>(bytes);
  } catch (const FormatError& error) {
    throw FormatError(input.name() + ": " + error.what());
  }
}

template <class Object>
bool is_a(std::span<const std::byte> bytes) {
  const auto start = bytes.first(std::min(bytes.size(), kKindBytes));
  return !std::ranges::search(start, std::as_bytes(std::span(kKind<Object>))).empty();
}

bool holds_master_key(const std::string& path) { return is_a<bsw::MasterKey>(start_of(path)); }

bool holds_key(const std::string& path) {
  const Bytes start = start_of(path);
  return is_a<bsw::PublicKey>(start) || is_a<bsw::MasterKey>(start) || is_a<bsw::SecretKey>(start);
}

template bool is_a<bsw::PublicKey>(std::span<const std::byte>);
template bool is_a<bsw::MasterKey>(std::span<const std::byte>);
template bool is_a<bsw::SecretKey>(std::span<const std::byte>);
template Bytes encode(const PublicKey&);
template Bytes encode(const MasterKey&);
template Bytes encode(const PrivateKey&);
template Bytes encode(const Header&);
template PublicKey decode(std::span<const std::byte>);
template MasterKey decode(std::span<const std::byte>);
template PrivateKey decode(std::span<const std::byte>);
template Header decode(std::span<const std::byte>);
template PublicKey read_key(const std::string&);
template MasterKey read_key(const std::string&);
template PrivateKey read_key(const std::string&);

}  // namespace abebench::tools
