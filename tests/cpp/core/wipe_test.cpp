// Looks through the memory of this process for secrets that should be gone.
#include "abebench/core/wipe.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>

#include "abebench/core/parallel.h"
#include "abebench/sampling/uniform.h"
#include "abebench/schemes/bsw.h"
#include "abebench/schemes/bv_pre.h"
#include "abebench/schemes/gpv.h"
#include "support.h"

#if defined(__SANITIZE_ADDRESS__) || defined(EMULATED)
#define CANNOT_SCAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CANNOT_SCAN
#endif
#endif

namespace abebench {
namespace {

// Some bytes from the middle of a secret. They are kept inverted, so as not to be found here.
class Trace {
 public:
  Trace(std::string name, std::span<const std::byte> secret, size_t size = 16)
      : name(std::move(name)) {
    const volatile std::byte* middle = secret.data() + (secret.size() - size) / 2;
    for (size_t i = 0; i < size; ++i) inverted_.push_back(~std::byte(middle[i]));
    while (inverted_.at(0) == std::byte{0xff}) inverted_.erase(inverted_.begin());
  }

  // In any writable memory: blocks that are in use, those that were freed, and the stacks.
  bool is_in_memory() const {
    static std::byte window[1 << 16];
    static char line[4096];
    FILE* maps = std::fopen("/proc/self/maps", "r");
    const int memory = open("/proc/self/mem", O_RDONLY);
    bool found = false;
    while (!found && std::fgets(line, sizeof(line), maps)) {
      unsigned long long at, end;
      char writable;
      if (std::sscanf(line, "%llx-%llx r%c", &at, &end, &writable) != 3 || writable != 'w')
        continue;
      for (; !found && at < end; at += sizeof(window) - inverted_.size()) {
        const ssize_t size = pread(memory, window, std::min(end - at, 1ull * sizeof(window)), at);
        found = size > 0 && is_in({window, size_t(size)});
        wipe(window, sizeof(window));
      }
    }
    close(memory);
    std::fclose(maps);
    return found;
  }

  std::string name;

 private:
  bool is_in(std::span<const std::byte> bytes) const {
    const std::byte *at = bytes.data(), *end = at + bytes.size();
    for (; (at = static_cast<const std::byte*>(std::memchr(at, int(~inverted_[0]), end - at)));
         ++at) {
      size_t same = 0;
      while (same < inverted_.size() && at + same < end && at[same] == ~inverted_[same]) ++same;
      if (same == inverted_.size()) return true;
    }
    return false;
  }

  std::vector<std::byte> inverted_;
};

class WipeTest : public testing::Test {
 protected:
  void SetUp() override {
#ifdef CANNOT_SCAN
    GTEST_SKIP() << "the sanitizer maps terabytes, and an emulator moves the addresses";
#endif
  }

  // The control: a secret must be found while it lives.
  void watch(Trace trace) {
    EXPECT_TRUE(trace.is_in_memory()) << trace.name;
    traces_.push_back(std::move(trace));
  }
  void watch_object(std::string name, const auto& object) {
    watch({std::move(name), std::as_bytes(std::span(&object, 1))});
  }

  // What is left once `use` has returned and the stack has been wiped.
  std::vector<std::string> left_by(const std::function<void()>& use) {
    traces_.clear();
    traces_.reserve(16);
    use();
    wipe_stack();
    std::vector<std::string> left;
    for (const Trace& trace : traces_) {
      if (trace.is_in_memory()) left.push_back(trace.name);
    }
    return left;
  }

  const std::vector<std::string> kNothing;
  Rng rng = Rng::from_os();

 private:
  std::vector<Trace> traces_;
};

TEST_F(WipeTest, TheScanFindsWhatAPlainVectorLeaves) {
  std::vector<std::byte> pinned;  // Keeps the heap from shrinking over the freed block.
  const auto left = left_by([&] {
    std::vector<std::byte> plain(30000);
    pinned.resize(30000);
    rng.fill(plain);
    watch({"plain", plain});
  });
  EXPECT_EQ(left, std::vector<std::string>{"plain"});
}

TEST_F(WipeTest, BytesLeaveNothingAsTheyGrow) {
  const auto use = [&] {
    Bytes bytes(3000);
    rng.fill(bytes);
    watch({"bytes", bytes});
    while (bytes.size() < 50000) bytes.push_back({});
  };
  EXPECT_EQ(left_by(use), kNothing);
}

TEST_F(WipeTest, ASeedAndItsStreamLeaveNothing) {
  const auto use = [&] {
    std::vector<Digest> seeds(40);
    for (Digest& seed : seeds) rng.fill(seed);
    const Rng stream(seeds[30]);
    watch({"seed", seeds[30]});
  };
  EXPECT_EQ(left_by(use), kNothing);
}

TEST_F(WipeTest, AHelperThreadWipesItsStack) {
  std::optional<Trace> trace;
  PoolLease lease(1, [&](size_t) {
    std::array<std::byte, 8000> local;
    rng.fill(local);
    trace.emplace("local", local);
    EXPECT_TRUE(trace->is_in_memory());
  });
  lease.finish();
  PoolLease(1, [](size_t) {}).finish();  // The same helper, which wipes before it takes more work.
  EXPECT_FALSE(trace->is_in_memory());
}

TEST_F(WipeTest, ReencryptionLeavesNoKeyAndNoMessage) {
  const bv_pre::Params params(std::make_shared<Ring>(RingSpec::with_bits(512, 30)), {.r = 4});
  const auto use = [&] {
    const auto from = bv_pre::keygen(params, rng), to = bv_pre::keygen(params, rng);
    auto delegation = preprocess(params, to.secret, rng);
    watch({"delegation", delegation.theta[1].slots()});
    const auto key = rekeygen(params, from.secret, std::move(delegation));
    const Bytes stored = serialise(params, to.secret);
    const auto loaded = deserialise<bv_pre::SecretKey>(params, stored);
    const Message m = sample_below(512, 2, rng);
    const auto c = reencrypt(params, key, encrypt(params, from.pub, m, rng));
    EXPECT_TRUE(decrypt(params, loaded, c) == m);
    watch({"secret key", loaded.s.slots()});
    watch({"stored key", stored});
    watch({"re-encryption key", key.gamma[1].slots()});
    watch({"message", m.bytes(), 1024});
  };
  EXPECT_EQ(left_by(use), kNothing);
}

TEST_F(WipeTest, SigningLeavesNoTrapdoor) {
  const gpv::Params params(std::make_shared<Ring>(RingSpec::with_bits(512, 30)), {.base = 8});
  const auto use = [&] {
    const Bytes stored = serialise(params, gpv::keygen(params, rng).secret);
    const auto key = deserialise<gpv::SecretKey>(params, stored);
    gpv::sign(params, key, {}, rng);
    const Spectrum spectrum = params.fourier().spectrum(key.trapdoor.rho()[0]);
    watch({"stored trapdoor", stored});
    watch({"trapdoor", key.trapdoor.rho()[0].bytes(), 256});
    watch({"covariance", std::as_bytes(std::span(spectrum.re(), spectrum.slots()))});
  };
  EXPECT_EQ(left_by(use), kNothing);
}

TEST_F(WipeTest, PairingsLeaveNoKeyNoLineAndNoMessage) {
  using namespace pairing;
  for (const Curve curve : kCurves) {
    for (const Backend backend : Groups::backends()) {
      const Groups& groups = Groups::of(curve, backend);
      const auto use = [&] {
        const auto authority = std::make_unique<bsw::Authority>(bsw::setup(groups, rng));
        const bsw::PreparedPublic pub(groups, authority->pub);
        const Bytes master = serialise(groups, authority->master);
        const Bytes stored = serialise(groups, keygen(pub, authority->master, {"a", "b"}, rng));
        const bsw::PreparedSecret key(groups, deserialise<bsw::SecretKey>(groups, stored));
        const Gt m = pow(pub.Y, groups.random(rng));
        const auto c = encrypt(pub, bsw::access_structure("a and b"), m, rng);
        EXPECT_TRUE(decrypt(key, c) == m);
        watch_object("master scalar", authority->master.beta);
        watch({"master point", std::span(authority->master.alphaQ.storage.bytes).first(64)});
        watch({"stored master key", std::span(master).last(40)});
        watch({"stored key", std::span(stored).last(40)});
        watch({"key", std::span(key.key.parts.at("a").D.storage.bytes).first(32)});
        watch({"key in G2", std::span(key.key.D.storage.bytes).first(64)});
        // Each back end keeps its lines in a vector of its own type.
        const auto* lines = *static_cast<const std::byte* const*>(key.D->table.get());
        watch({"lines", {lines, key.D->bytes}, 128});
        watch({"message", std::span(m.storage.bytes).first(64)});
      };
      EXPECT_EQ(left_by(use), kNothing) << name_of(curve) << " on " << name_of(backend);
    }
  }
}

TEST(StackTest, WipingStopsAtTheStacksEnd) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
  const auto body = [](void* done) -> void* {
    wipe_stack(1 << 30);
    return done;
  };
  pthread_t thread;
  void* result = nullptr;
  ASSERT_EQ(pthread_create(&thread, &attributes, body, this), 0);
  pthread_join(thread, &result);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(result, this);
}

TEST(BytesTest, ConvertToAndFromAPlainVector) {
  const std::vector plain = {std::byte{1}, std::byte{2}};
  const Bytes bytes = plain;
  const std::vector<std::byte> back = bytes;
  EXPECT_TRUE(back == plain && bytes == plain && plain == bytes && bytes != Bytes(2));
}

}  // namespace
}  // namespace abebench
