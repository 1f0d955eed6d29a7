#include "abebench/core/rng.h"

#include <openssl/evp.h>
#include <openssl/rand.h>
#include <pthread.h>

#include <algorithm>
#include <stdexcept>

#include "abebench/core/interrupt.h"

namespace abebench {
namespace {

alignas(64) constexpr unsigned char kZeros[4096] = {};

// How many forks lie between this process and the one that first asked.
uint64_t forks_so_far() {
  static uint64_t forks = 0;
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  return forks;
}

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
  Rng rng(key);
  rng.forks_ = forks_so_far();
  return rng;
}

void Rng::fill(std::span<std::byte> out) {
  Interruptible::poll();
  if (forks_ && *forks_ != forks_so_far()) *this = from_os();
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
