// AES-128 for bulk data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

struct evp_cipher_ctx_st;

namespace abebench {

// A key, a counter or a tag.
using AesBlock = std::array<std::byte, 16>;

// The counter after `blocks` more blocks. A counter is one big-endian 128-bit integer, which wraps.
AesBlock advanced(AesBlock counter, uint64_t blocks);
// The high and the low 64 bits of a counter.
std::pair<uint64_t, uint64_t> halves_of(const AesBlock& counter);

// Counter mode (NIST SP 800-38A), which is its own inverse.
class Ctr {
 public:
  virtual ~Ctr() = default;
  // In: spans of one size, which are the same memory or do not overlap.
  virtual void apply(const AesBlock& counter, std::span<const std::byte> in,
                     std::span<std::byte> out) = 0;
  // The kind of memory on which apply() is fastest. Its contents start out unspecified.
  virtual std::shared_ptr<std::byte[]> allocate(size_t bytes) const {
    return std::shared_ptr<std::byte[]>(new std::byte[bytes]);
  }
};

// With whatever instructions OpenSSL finds best on this CPU.
std::unique_ptr<Ctr> openssl_ctr(const AesBlock& key);

// software_ctr and software_cbc use tables, not AES instructions, so their time depends on the key.
std::unique_ptr<Ctr> software_ctr(const AesBlock& key);
// The cipher of the original cpabe toolkit, from OpenSSL. In: a whole number of blocks.
void software_cbc(const AesBlock& key, AesBlock iv, std::span<const std::byte> in,
                  std::span<std::byte> out);

// One key in one of OpenSSL's modes. Members throw std::runtime_error if OpenSSL fails.
class OpenSslCipher {
 public:
  OpenSslCipher(const char* name, const AesBlock& key);

  void start(std::span<const std::byte> iv);
  // With no `out`, the data is only authenticated.
  void update(std::span<const std::byte> in, std::byte* out);
  AesBlock tag();

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

// NIST SP 800-38D. A nonce must never be used for two messages.
class Gmac {
 public:
  using Nonce = std::span<const std::byte, 12>;

  explicit Gmac(const AesBlock& key) : gcm_("AES-128-GCM", key) {}
  AesBlock tag(Nonce nonce, std::span<const std::byte> message);

 private:
  OpenSslCipher gcm_;
};

// In constant time.
bool same_tag(const AesBlock& a, const AesBlock& b);

}  // namespace abebench
