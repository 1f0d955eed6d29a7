#include "abebench/core/hash.h"

#include <openssl/evp.h>
#include <openssl/kdf.h>

#include <memory>
#include <stdexcept>

namespace abebench {
namespace {

Digest digest_of(const EVP_MD* method, Parts prefix, Parts message) {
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

Digest sha256(Parts message) { return digest_of(EVP_sha256(), {}, message); }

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
