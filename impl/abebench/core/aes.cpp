#include "abebench/core/aes.h"

// Only OpenSSL's deprecated interface reaches its software AES on a CPU with AES instructions.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/aes.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "abebench/core/aes_rounds.h"
#include "abebench/core/error.h"
#include "abebench/core/wipe.h"

namespace abebench {
namespace {

const unsigned char* raw(const std::byte* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);
}
unsigned char* raw(std::byte* bytes) { return reinterpret_cast<unsigned char*>(bytes); }

void check_aes(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL's AES failed");
}

struct OpenSslCtr final : Ctr {
  explicit OpenSslCtr(const AesBlock& key) : cipher("AES-128-CTR", key) {}

  void apply(const AesBlock& counter, std::span<const std::byte> in,
             std::span<std::byte> out) override {
    require(in.size() == out.size(), "the input and the output differ in size");
    cipher.start(counter);
    cipher.update(in, out.data());
  }

  OpenSslCipher cipher;
};

struct WholeTable {
  WholeTable() {
    for (int row = 0; row < 4; ++row)
      std::ranges::transform(aes_table(), rows[row], [&](uint32_t x) { return turn(x, row); });
  }
  uint32_t operator()(int row, uint32_t byte) const { return rows[row][byte]; }

  uint32_t rows[4][kAesTableSize];
};

struct SoftwareCtr final : Ctr {
  explicit SoftwareCtr(const AesBlock& key) : key(key) {}
  ~SoftwareCtr() override { wipe(&key, sizeof(key)); }

  void apply(const AesBlock& counter, std::span<const std::byte> in,
             std::span<std::byte> out) override {
    require(in.size() == out.size(), "the input and the output differ in size");
    std::array<AesBlock, 64> blocks;
    const auto mask = std::as_bytes(std::span(blocks));
    for (size_t at = 0; at < in.size(); at += mask.size()) {
      for (size_t i = 0; i < blocks.size(); ++i)
        blocks[i] = advanced(counter, at / sizeof(AesBlock) + i);
      for (AesBlock& block : blocks) {
        uint32_t state[4];
        std::memcpy(state, block.data(), sizeof(state));
        aes_encrypt(state, key, table);
        std::memcpy(block.data(), state, sizeof(state));
      }
      const auto part = in.subspan(at, std::min(mask.size(), in.size() - at));
      std::transform(part.begin(), part.end(), mask.begin(), &out[at], std::bit_xor());
    }
  }

  AesKey<16> key;
  WholeTable table;
};

}  // namespace

std::pair<uint64_t, uint64_t> halves_of(const AesBlock& counter) {
  const auto [high, low] = std::bit_cast<std::array<uint64_t, 2>>(counter);
  return {__builtin_bswap64(high), __builtin_bswap64(low)};
}

AesBlock advanced(AesBlock counter, uint64_t blocks) {
  const auto [high, low] = halves_of(counter);
  const uint64_t sum = low + blocks;
  return std::bit_cast<AesBlock>(
      std::array{__builtin_bswap64(high + (sum < low)), __builtin_bswap64(sum)});
}

std::unique_ptr<Ctr> openssl_ctr(const AesBlock& key) { return std::make_unique<OpenSslCtr>(key); }
std::unique_ptr<Ctr> software_ctr(const AesBlock& key) {
  return std::make_unique<SoftwareCtr>(key);
}

void software_cbc(const AesBlock& key, AesBlock iv, std::span<const std::byte> in,
                  std::span<std::byte> out) {
  require(in.size() == out.size() && in.size() % iv.size() == 0,
          "CBC needs whole blocks of 16 bytes");
  AES_KEY expanded;
  check_aes(AES_set_encrypt_key(raw(key.data()), 128, &expanded) == 0);
  AES_cbc_encrypt(raw(in.data()), raw(out.data()), in.size(), &expanded, raw(iv.data()),
                  AES_ENCRYPT);
}

OpenSslCipher::OpenSslCipher(const char* name, const AesBlock& key)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  check_aes(context_ && EVP_EncryptInit_ex(context_.get(), EVP_get_cipherbyname(name), nullptr,
                                           raw(key.data()), nullptr));
}

void OpenSslCipher::start(std::span<const std::byte> iv) {
  check_aes(EVP_EncryptInit_ex(context_.get(), nullptr, nullptr, nullptr, raw(iv.data())));
}

// OpenSSL takes a length as an int, so long data goes in pieces.
void OpenSslCipher::update(std::span<const std::byte> in, std::byte* out) {
  constexpr size_t kMost = 1 << 30;
  for (size_t at = 0; at < in.size(); at += kMost) {
    int written = 0;
    check_aes(EVP_EncryptUpdate(context_.get(), out ? raw(out + at) : nullptr, &written,
                                raw(&in[at]), std::min(kMost, in.size() - at)));
  }
}

AesBlock OpenSslCipher::tag() {
  AesBlock tag;
  int written = 0;
  check_aes(EVP_EncryptFinal_ex(context_.get(), raw(tag.data()), &written) &&
            EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, tag.size(), tag.data()) > 0);
  return tag;
}

AesBlock Gmac::tag(Nonce nonce, std::span<const std::byte> message) {
  gcm_.start(nonce);
  gcm_.update(message, nullptr);
  return gcm_.tag();
}

bool same_tag(const AesBlock& a, const AesBlock& b) {
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace abebench
