// AES on the CPU, the readers of the toolkit's files, and the driver's checks of both.
#include "driver/toolkit/files.h"
#include "driver/toolkit/aes.h"
#include "faults.h"
#include "files_support.h"

namespace abebench {
namespace {

using driver::Json, driver::Toolkit, driver::Usage;

TEST(Aes, GivesTheNistVectors) {
  expect_nist_ctr(openssl_ctr);
  expect_nist_ctr(software_ctr);
  Bytes out(kNistPlaintext.size());
  software_cbc(kNistKey, block_from_hex("000102030405060708090a0b0c0d0e0f"), kNistPlaintext, out);
  EXPECT_EQ(driver::to_hex(std::span(out).last(16)), "3ff1caa1681fac09120eca307586e1a7");
}

TEST(Aes, TheCounterCarries) {
  EXPECT_EQ(
      driver::to_hex(advanced(block_from_hex("0000000000000007ffffffffffffffff"), UINT64_MAX)),
      "0000000000000008fffffffffffffffe");
  Rng rng = Rng::from_seed("aes");
  expect_same_ctr(*software_ctr(kNistKey), *openssl_ctr(kNistKey), {0, 1, 15, 16, 17, 1000}, rng);
}

TEST(Files, AnyChangeIsRefusedAsDamage) {
  const Vault vault;
  const Bytes plain = random_bytes(40, vault.rng), sealed = vault.seal(plain, best_backend());
  ASSERT_EQ(vault.open(sealed, Backend::portable), plain);
  for (size_t i = 0; i < sealed.size(); ++i) {
    Bytes changed = sealed;
    changed[i] ^= std::byte(1 << i % 8);
    EXPECT_THROW(vault.open(changed, best_backend()), FormatError) << i;
    EXPECT_THROW(vault.open({sealed.begin(), sealed.begin() + i}, best_backend()), FormatError)
        << i;
  }
}

// A seeded fuzzer: a bit, a byte, an insertion or a cut.
Bytes mutated(std::span<const std::byte> bytes, Rng& rng) {
  std::array<uint16_t, 3> draws;
  rng.fill(std::as_writable_bytes(std::span(draws)));
  const auto [kind, place, value] = draws;
  Bytes changed(bytes.begin(), bytes.end());
  const auto at = changed.begin() + place % changed.size();
  if (kind % 4 == 0) *at ^= std::byte(1 << value % 8);
  if (kind % 4 == 1) *at = ~*at;
  if (kind % 4 == 2) changed.insert(at, 1 + value % 40, std::byte(value));
  if (kind % 4 == 3) changed.erase(at, changed.end());
  return changed;
}

// Both checksums are made right again, as a forger would.
Bytes forged(std::span<const std::byte> bytes, const char* outer, const char* inner, Rng& rng) {
  const auto payload = unwrap(outer, "cpabe", bytes), tail = payload.last(33);
  if (random_bytes(1, rng)[0] < std::byte{64}) return wrap(outer, "cpabe", mutated(payload, rng));
  Bytes changed = wrap(inner, "bn254",
                       mutated(unwrap(inner, "bn254", payload.first(payload.size() - 33)), rng));
  changed.insert(changed.end(), tail.begin(), tail.end());
  return wrap(outer, "cpabe", changed);
}

TEST(Files, AForgedHeaderOpensNothing) {
  const Vault vault;
  const Bytes sealed = vault.seal(Bytes(3), best_backend());
  const size_t size = size_t(sealed[8]) + 256 * size_t(sealed[9]);
  for (int trial = 0; trial < 300; ++trial) {
    const Bytes header = forged(std::span(sealed).subspan(12, size), "cpabe file header",
                                "bsw ciphertext", vault.rng);
    Bytes file(sealed.begin(), sealed.begin() + 12);
    file[8] = std::byte(header.size());
    file[9] = std::byte(header.size() >> 8);
    file.insert(file.end(), header.begin(), header.end());
    file.insert(file.end(), sealed.begin() + 12 + size, sealed.end());
    try {
      vault.open(file, best_backend());
      ADD_FAILURE() << trial;
    } catch (const FormatError&) {
    } catch (const tools::WrongKey&) {
    }
  }
}

TEST(Files, AForgedKeyIsRefusedOrReadsBackAsItIs) {
  const Vault vault;
  const auto fuzz = [&]<class Object>(const tools::Issued<Object>& key, const char* outer,
                                      const char* inner) {
    for (int trial = 0; trial < 200; ++trial) {
      const Bytes bytes = forged(encode(key), outer, inner, vault.rng);
      try {
        EXPECT_EQ(encode(tools::decode<Object>(bytes)), bytes);
      } catch (const FormatError&) {
      }
    }
  };
  fuzz(vault.keys.first, "cpabe public key", "bsw public key");
  fuzz(vault.keys.second, "cpabe master key", "bsw master key");
  fuzz(vault.key, "cpabe private key", "bsw secret key");
}

// Its counter has only 32 bits, or it leaves the end of long data as it was.
struct FaultyCtr final : Ctr {
  FaultyCtr(const AesBlock& key, bool wraps) : real(openssl_ctr(key)), wraps(wraps) {}

  void apply(const AesBlock& counter, std::span<const std::byte> in,
             std::span<std::byte> out) override {
    for (size_t at = 0; at < std::min<size_t>(in.size(), 4096); at += 16) {
      AesBlock next = advanced(counter, at / 16);
      if (wraps) std::copy_n(counter.begin(), 12, next.begin());
      real->apply(next, in.subspan(at, 16), out.subspan(at, 16));
    }
  }

  std::unique_ptr<Ctr> real;
  bool wraps;
};

template <bool kWraps>
struct HasAFaultyCtr : driver::Aes {
  static std::unique_ptr<Ctr> cipher(driver::Job&, const AesBlock& key) {
    return std::make_unique<FaultyCtr>(key, kWraps);
  }
};

TEST(PlantedFault, InTheCipher) {
  using namespace driver;
  const auto record = [](auto measure) {
    return measured(measure, {{"bytes", 4097}, {"cipher", "ctr"}});
  };
  EXPECT_EQ(record(measure_aes<Aes>)["status"], "ok");
  expect_caught_by("definition", record(measure_aes<HasAFaultyCtr<true>>));
  const Json cut_short = record(measure_aes<HasAFaultyCtr<false>>);
  EXPECT_EQ(cut_short["checks"]["definition"]["passed"], true);
  expect_caught_by("timed_outputs", cut_short);
}

// It writes an empty file at one of its decryptions.
struct FaultyToolkit final : Toolkit {
  FaultyToolkit(std::unique_ptr<Toolkit> real, int left) : real(std::move(real)), left(left) {}

  Usage keygen(const std::vector<std::string>& attributes, const std::string& key) override {
    return real->keygen(attributes, key);
  }
  Usage encrypt(const std::string& policy, const std::string& in, const std::string& out) override {
    return real->encrypt(policy, in, out);
  }
  std::optional<Usage> decrypt(const std::string& key, const std::string& in,
                               const std::string& out) override {
    const auto usage = real->decrypt(key, in, out);
    if (left-- == 0) std::ofstream{out};
    return usage;
  }

  std::unique_ptr<Toolkit> real;
  int left;
};

template <int kCall>
struct SpoilsADecryption : driver::Files {
  static std::unique_ptr<Toolkit> toolkit(std::unique_ptr<Toolkit> real) {
    return std::make_unique<FaultyToolkit>(std::move(real), kCall);
  }
};

TEST(PlantedFault, InTheToolkit) {
  using namespace driver;
  const auto record = [](auto measure) {
    return measured(
        measure, {{"curve", "bls12-381"}, {"bytes", 100}, {"attributes", 1}, {"via", "library"}});
  };
  EXPECT_EQ(record(measure_files<Files>)["status"], "ok");
  expect_caught_by("policy_test", record(measure_files<SpoilsADecryption<0>>));
  expect_caught_by("damage", record(measure_files<SpoilsADecryption<1>>));
  expect_caught_by("timed_outputs", record(measure_files<SpoilsADecryption<2>>));
  expect_caught_by("timed_outputs", record(measure_files<SpoilsADecryption<3>>));
}

}  // namespace
}  // namespace abebench
