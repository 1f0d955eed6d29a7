#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "abebench/core/envelope.h"
#include "abebench/core/error.h"
#include "support.h"

namespace abebench {
namespace {

std::string hex(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte byte : bytes) {
    for (const int shift : {4, 0})
      text += "0123456789abcdef"[std::to_integer<int>(byte) >> shift & 15];
  }
  return text;
}

// The two blocks are H and E(K, Y0) of test case 13 in McGrew and Viega's specification of GCM.
TEST(Rng, IsAes256InCounterMode) {
  Bytes stream(32);
  Rng(Digest{}).fill(stream);
  EXPECT_EQ(hex(stream), "dc95c078a2408989ad48a21492842087530f8afbc74536b9a963b4f1c4cb738b");
}

TEST(Rng, DoesNotDependOnHowItIsCut) {
  Bytes whole(10'000), parts(10'000);
  Rng::from_seed("7").fill(whole);
  Rng rng = Rng::from_seed("7");
  rng.fill(std::span(parts).first(1));
  rng.fill(std::span(parts).subspan(1, 5000));
  rng.fill(std::span(parts).subspan(5001));
  EXPECT_EQ(whole, parts);
}

TEST(Rng, DiffersBetweenSeedsAndBetweenSystemDraws) {
  const auto start = [](Rng rng) {
    Bytes bytes(16);
    rng.fill(bytes);
    return bytes;
  };
  EXPECT_NE(start(Rng::from_seed("1")), start(Rng::from_seed("2")));
  EXPECT_NE(start(Rng::from_os()), start(Rng::from_os()));
}

TEST(Rng, RepeatsInAForkedChildOnlyIfItIsSeeded) {
  const auto repeats = [](Rng rng) {
    int ends[2];
    EXPECT_EQ(pipe(ends), 0);
    const pid_t child = fork();
    Digest own{}, childs{};
    rng.fill(own);
    if (child == 0) _exit(write(ends[1], own.data(), own.size()) < 0);
    close(ends[1]);
    EXPECT_EQ(read(ends[0], childs.data(), childs.size()), std::ssize(childs));
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return own == childs;
  };
  EXPECT_FALSE(repeats(Rng::from_os()));
  EXPECT_TRUE(repeats(Rng::from_seed("1")));
}

TEST(BigInt, ReadsAndWritesDecimalAndWords) {
  const BigInt value = BigInt::parse("340282366920938463463374607431768211461");  // 2^128 + 5
  EXPECT_EQ(value, (BigInt(1) << 128) + 5);
  EXPECT_EQ(value.word(), 5u);
  EXPECT_EQ(value.word(120, 30), 256u);
  EXPECT_EQ(BigInt(INT64_MIN).to_string(), "-9223372036854775808");
  EXPECT_EQ(BigInt(-7) % 5, 3);
  for (const char* text : {"", "-1", "1e3", "12 "})
    EXPECT_THROW(BigInt::parse(text), InvalidArgument);
}

TEST(Backend, AMissingOneNeverFallsBack) {
  const auto present = available_backends();
  for (const Backend backend : {Backend::avx2, Backend::avx512, Backend::neon, Backend::cuda}) {
    if (std::ranges::count(present, backend) != 0) continue;
    EXPECT_THROW(Ring(RingSpec::with_bits(16, 20), backend), Unavailable);
  }
  EXPECT_THROW(parse_backend("sse"), InvalidArgument);
}

TEST(Envelope, RefusesEveryFlippedBitAndEveryOtherLength) {
  const Bytes payload(40, std::byte{7}), sealed = wrap("thing", "n=1", payload);
  ASSERT_TRUE(std::ranges::equal(unwrap("thing", "n=1", sealed), payload));
  for (size_t bit = 0; bit < 8 * sealed.size(); ++bit) {
    Bytes damaged = sealed;
    damaged[bit / 8] ^= std::byte{1} << bit % 8;
    EXPECT_THROW(unwrap("thing", "n=1", damaged), FormatError) << bit;
  }
  for (size_t size = 0; size < sealed.size() + 10; ++size) {
    if (size == sealed.size()) continue;
    Bytes resized = sealed;
    resized.resize(size);
    EXPECT_THROW(unwrap("thing", "n=1", resized), FormatError) << size;
  }
}

TEST(Envelope, NamesTheCause) {
  const auto message = [](const char* kind, const char* params, const Bytes& bytes) -> std::string {
    try {
      unwrap(kind, params, bytes);
    } catch (const FormatError& error) {
      return error.what();
    }
    return "";
  };
  Bytes sealed = wrap("key", "n=1", Bytes(4));
  EXPECT_EQ(message("ciphertext", "n=1", sealed), "expected a ciphertext, found a key");
  EXPECT_EQ(message("key", "n=2", sealed), "this key was made for other parameters than n=2");
  sealed[4] = std::byte{2};
  EXPECT_TRUE(message("key", "n=1", sealed).starts_with("format version 2 is unknown"));
}

}  // namespace
}  // namespace abebench
