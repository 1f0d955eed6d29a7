#include "tools/description.h"

#include <iomanip>
#include <sstream>

#include "tools/encrypted_file.h"

namespace abebench::tools {
namespace {

using Description = std::vector<std::pair<std::string, std::string>>;

// The start of its hash, which is enough to tell authorities apart by eye.
std::string short_name(const Digest& authority) {
  std::ostringstream text;
  for (const std::byte byte : std::span(authority).first(8))
    text << std::hex << std::setw(2) << std::setfill('0') << int(byte);
  return text.str();
}

template <class Object>
Description common_lines(const char* kind, const Issued<Object>& issued) {
  return {{"kind", kind},
          {"curve", std::string(pairing::name_of(issued.groups.curve()))},
          {"notion", issued.notion == kem::Notion::cca ? "cca" : "cpa"},
          {"authority", short_name(issued.authority)}};
}

Description describe_key(const Bytes& bytes) {
  if (is_a<bsw::PublicKey>(bytes)) return common_lines("public key", decode<bsw::PublicKey>(bytes));
  if (is_a<bsw::MasterKey>(bytes)) return common_lines("master key", decode<bsw::MasterKey>(bytes));
  if (!is_a<bsw::SecretKey>(bytes))
    throw FormatError("this is no key or file from abebench's cpabe commands");
  const PrivateKey key = decode<bsw::SecretKey>(bytes);
  Description lines = common_lines("private key", key);
  for (std::string& text : policy::spell_attributes(cpabe::names_of(key.object.parts)))
    lines.emplace_back("attribute", std::move(text));
  return lines;
}

}  // namespace

Description describe(Input& in) try {
  const Bytes start = in.read(kMaxHeadBytes);
  if (!is_encrypted_file(start)) return describe_key(start);
  const Header header = header_of(start);
  Description lines = common_lines("encrypted file", header);
  lines.emplace_back("policy", header.object.structure.text());
  return lines;
} catch (const FormatError& error) {
  throw FormatError(in.name() + ": " + error.what());
}

}  // namespace abebench::tools
