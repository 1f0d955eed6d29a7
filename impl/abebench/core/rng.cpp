#include "abebench/core/rng.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <stdexcept>

namespace abebench {
namespace {

alignas(64) constexpr unsigned char kZeros[4096] = {};

}  // namespace

void Rng::Free::operator()(EVP_CIPHER_CTX* cipher) const { EVP_CIPHER_CTX_free(cipher); }

Rng::Rng(const Digest& key, uint64_t index) : cipher_(EVP_CIPHER_CTX_new()) {
  unsigned char counter[16] = {};
  for (int i = 0; i < 8; ++i) counter[i] = index >> (56 - 8 * i);
  static const EVP_CIPHER* const kAes = EVP_CIPHER_fetch(nullptr, "AES-256-CTR", nullptr);  // Slow.
  if (!cipher_ ||
      !EVP_EncryptInit_ex(cipher_.get(), kAes, nullptr,
                          reinterpret_cast<const unsigned char*>(key.data()), counter)) {
    throw std::runtime_error("OpenSSL's AES-256-CTR is not available");
  }
}

Rng Rng::from_seed(std::string_view seed) { return Rng(hash("abebench seed", seed)); }

Rng Rng::from_os() {
  Digest key;
  if (RAND_priv_bytes(reinterpret_cast<unsigned char*>(key.data()), key.size()) != 1) {
    throw std::runtime_error("the operating system gave no randomness");
  }
  return Rng(key);
}

void Rng::fill(std::span<std::byte> out) {
  while (!out.empty()) {
    const int size = static_cast<int>(std::min(out.size(), sizeof(kZeros)));
    int written = 0;
    if (!EVP_EncryptUpdate(cipher_.get(), reinterpret_cast<unsigned char*>(out.data()), &written,
                           kZeros, size)) {
      throw std::runtime_error("OpenSSL's AES-256-CTR failed");
    }
    out = out.subspan(size);
  }
}

}  // namespace abebench
