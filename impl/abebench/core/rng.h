// The random stream: AES-256 in counter mode, with a big-endian counter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "abebench/core/hash.h"

struct evp_cipher_ctx_st;

namespace abebench {

// Not copyable: a copy would hand out the same bytes twice.
class Rng {
 public:
  // One key has 2^64 streams: `index` is the counter's upper half.
  explicit Rng(const Digest& key, uint64_t index = 0);
  // A repeatable stream. It is as secret as the seed.
  static Rng from_seed(std::string_view seed);
  // In a forked child it takes a new key, so that no two processes draw the same bytes.
  static Rng from_os();

  // The stream does not depend on how it is cut into calls.
  void fill(std::span<std::byte> out);

 private:
  struct Free {
    void operator()(evp_cipher_ctx_st* cipher) const;
  };

  std::unique_ptr<evp_cipher_ctx_st, Free> cipher_;
  std::optional<uint64_t> forks_;  // Those that preceded the key, if it is the system's.
};

}  // namespace abebench
