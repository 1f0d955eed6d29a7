#include "abebench/core/hash.h"

#include <openssl/evp.h>
#include <openssl/kdf.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "abebench/core/error.h"
#include "abebench/core/interrupt.h"

namespace abebench {
namespace {

Digest digest_of(const EVP_MD* method, Parts prefix, Parts message) {
  Interruptible::poll();
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool sound = context && EVP_DigestInit_ex(context.get(), method, nullptr);
  for (const Parts& parts : {prefix, message}) {
    for (const auto part : parts)
      sound = sound && EVP_DigestUpdate(context.get(), part.data(), part.size());
  }
  Digest digest;
  auto* out = reinterpret_cast<unsigned char*>(digest.data());
  sound = sound && (EVP_MD_get_flags(method) & EVP_MD_FLAG_XOF
                        ? EVP_DigestFinalXOF(context.get(), out, digest.size())
                        : EVP_DigestFinal_ex(context.get(), out, nullptr));
  if (!sound) throw std::runtime_error("OpenSSL's hash failed");
  return digest;
}

}  // namespace

// Looking a method up takes longer than a short hash, so it is done once.
Digest hash_parts(std::string_view domain, Parts message) {
  static const EVP_MD* const kShake = EVP_MD_fetch(nullptr, "SHAKE256", nullptr);
  const std::byte zero{};
  return digest_of(kShake, {std::as_bytes(std::span(domain)), {&zero, 1}}, message);
}

Digest sha256(Parts message) {
  static const EVP_MD* const kSha = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return digest_of(kSha, {}, message);
}

void expand_message_xmd(std::string_view tag, std::string_view message, std::span<std::byte> out) {
  require(!tag.empty(), "a hash needs a domain tag that is not empty");
  require(out.size() <= 255 * sizeof(Digest), "a hash gives at most 8160 bytes");
  const auto bytes = [](std::string_view text) { return std::as_bytes(std::span(text)); };
  const bool is_long = tag.size() > 255;
  const Digest shortened = is_long ? sha256({bytes("H2C-OVERSIZE-DST-"), bytes(tag)}) : Digest{};
  const auto domain = is_long ? std::span<const std::byte>(shortened) : bytes(tag);
  const std::array length = {std::byte(domain.size())};
  const std::array size = {std::byte(out.size() >> 8), std::byte(out.size()), std::byte{}};
  const Digest first = sha256({std::array<std::byte, 64>{}, bytes(message), size, domain, length});
  Digest block{};
  for (size_t at = 0; at < out.size(); at += block.size()) {
    for (size_t i = 0; i < block.size(); ++i) block[i] ^= first[i];
    block = sha256({block, std::array{std::byte(at / block.size() + 1)}, domain, length});
    std::copy_n(block.begin(), std::min(block.size(), out.size() - at), &out[at]);
  }
}

void hkdf_sha256(std::span<const std::byte> secret, const Digest& salt, std::string_view info,
                 std::span<std::byte> out) {
  const std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)> owner(
      EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY_CTX* const context = owner.get();
  const auto raw = [](const auto& bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
  };
  size_t size = out.size();
  const bool sound =
      context && EVP_PKEY_derive_init(context) > 0 &&
      EVP_PKEY_CTX_set_hkdf_md(context, EVP_sha256()) > 0 &&
      EVP_PKEY_CTX_set1_hkdf_key(context, raw(secret), secret.size()) > 0 &&
      EVP_PKEY_CTX_set1_hkdf_salt(context, raw(salt), salt.size()) > 0 &&
      EVP_PKEY_CTX_add1_hkdf_info(context, raw(info), info.size()) > 0 &&
      EVP_PKEY_derive(context, reinterpret_cast<unsigned char*>(out.data()), &size) > 0;
  if (!sound) throw std::runtime_error("OpenSSL's HKDF failed");
}

}  // namespace abebench
