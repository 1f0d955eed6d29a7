// What the tests of AES and of encrypted files share between the CPU and CUDA.
#pragma once

#include "driver/protocol/job.h"
#include "driver/toolkit/toolkit.h"
#include "support.h"
#include "tools/encrypted_file.h"

namespace abebench {

inline Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes.push_back(std::byte(std::stoi(hex.substr(i, 2), nullptr, 16)));
  return bytes;
}

inline AesBlock block_from_hex(const std::string& hex) {
  AesBlock block;
  std::ranges::copy(from_hex(hex), block.begin());
  return block;
}

inline Bytes random_bytes(size_t size, Rng& rng) {
  Bytes bytes(size);
  rng.fill(bytes);
  return bytes;
}

// NIST SP 800-38A, Appendix F.
inline const AesBlock kNistKey = block_from_hex("2b7e151628aed2a6abf7158809cf4f3c");
inline const Bytes kNistPlaintext = from_hex(
    "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"
    "30c81c46a35ce411e5fbc1191a0a52eff69f2445df4f9b17ad2b417be66c3710");

void expect_nist_ctr(auto make) {
  Bytes data = kNistPlaintext;
  make(kNistKey)->apply(block_from_hex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"), data, data);
  EXPECT_EQ(driver::to_hex(data),
            "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff"
            "5ae4df3edbd5d35e5b4f09020db03eab1e031dda2fbe03d1792170a0f3009cee");
}

// The counters carry past 32, 64 and 128 bits.
inline void expect_same_ctr(Ctr& a, Ctr& b, std::initializer_list<size_t> sizes, Rng& rng) {
  for (const char* counter :
       {"000000000000000000000007fffffffe", "0000000000000007fffffffffffffffe",
        "fffffffffffffffffffffffffffffffe"}) {
    for (const size_t size : sizes) {
      Bytes data = random_bytes(size, rng), found(size);
      a.apply(block_from_hex(counter), data, found);
      b.apply(block_from_hex(counter), data, data);
      EXPECT_TRUE(found == data) << size << " bytes from " << counter;
    }
  }
}

// One authority and one key, for files that are given and returned as bytes.
class Vault {
 public:
  Bytes seal(const Bytes& plain, Backend backend) const {
    return through(plain, [&](auto& in, auto& out) {
      encrypt_file(keys.first, bsw::access_structure("a and b or c"), backend, in, out, rng);
    });
  }

  Bytes open(const Bytes& sealed, Backend backend) const {
    return through(sealed,
                   [&](auto& in, auto& out) { decrypt_file(keys.first, key, backend, in, out); });
  }

  mutable Rng rng = Rng::from_seed("vault");
  const std::pair<tools::PublicKey, tools::MasterKey> keys =
      tools::setup(pairing::Groups::of(pairing::Curve::bn254), kem::Notion::cca, rng);
  const tools::PrivateKey key = tools::keygen(keys.first, keys.second, {"c"}, rng);

 private:
  Bytes through(const Bytes& bytes, auto run) const {
    std::ofstream(folder_ / "in").write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    tools::Input in(folder_ / "in");
    tools::Output out(folder_ / "out", tools::Output::Readers::usual, tools::Output::Sync::no);
    run(in, out);
    return tools::Input(folder_ / "out").read(SIZE_MAX);
  }

  driver::Scratch folder_;
};

}  // namespace abebench
