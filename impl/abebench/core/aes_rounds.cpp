// The tables of FIPS 197, from their definitions.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "abebench/core/aes_rounds.h"

namespace abebench {
namespace {

uint8_t doubled(uint8_t x) { return x << 1 ^ (x >> 7) * 0x1b; }

// 3 generates the field's units, so the inverse of its power i is its power 255 - i.
std::array<uint8_t, 256> s_box() {
  std::array<uint8_t, 256> powers{1}, box{0x63};
  for (int i = 1; i < 256; ++i) powers[i] = powers[i - 1] ^ doubled(powers[i - 1]);
  for (int i = 0; i < 255; ++i) {
    box[powers[i]] = 0x63;
    for (int shift = 0; shift < 5; ++shift) box[powers[i]] ^= std::rotl(powers[255 - i], shift);
  }
  return box;
}

}  // namespace

template <size_t kBytes>
AesKey<kBytes>::AesKey(const std::array<std::byte, kBytes>& key) {
  constexpr size_t kWords = kBytes / 4;
  const auto box = s_box();
  std::memcpy(words, key.data(), key.size());
  uint8_t constant = 1;
  for (size_t i = kWords; i < std::size(words); ++i) {
    uint32_t word = words[i - 1];
    if (i % 4 == 0) {
      for (int byte = 0; byte < 4; ++byte) word = word >> 8 | uint32_t{box[word & 0xff]} << 24;
    }
    if (i % kWords == 0) word = std::rotr(word, 8) ^ std::exchange(constant, doubled(constant));
    words[i] = words[i - kWords] ^ word;
  }
}

template struct AesKey<16>;
template struct AesKey<32>;

std::array<uint32_t, kAesTableSize> aes_table() {
  std::array<uint32_t, kAesTableSize> table;
  std::ranges::transform(s_box(), table.begin(),
                         [](uint8_t s) { return doubled(s) * 0x01000001u ^ s * 0x01010100u; });
  return table;
}

}  // namespace abebench
