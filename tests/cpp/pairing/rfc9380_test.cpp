// All the vectors of RFC 9380 for our two suites: Appendices J.9.1 and J.10.1.
#include "abebench/core/hash.h"
#include "driver/protocol/job.h"
#include "pairing_support.h"

namespace abebench::pairing {
namespace {

// The first half of SHA-256 of the affine coordinates in decimal, each followed by a space. The
// expected values were computed in this way from the points P that the RFC gives.
template <size_t K>
std::string digest_of(const Element<K>& point) {
  std::string text;
  for (const BigInt& c : point.group->coordinates(point)) text += c.to_string() + " ";
  return driver::to_hex(sha256({std::as_bytes(std::span(text))})).substr(0, 32);
}

TEST(Rfc9380, EveryBackEndGivesEveryVector) {
  const std::vector<std::string> messages = {"", "abc", "abcdef0123456789",
                                             "q128_" + std::string(128, 'q'),
                                             "a512_" + std::string(512, 'a')};
  const char* const in_g1[] = {
      "394173d241e4f393f79926d854e1768e", "bbce3a335862e7ed3c5bdde94da0c296",
      "377fdb392732c6d0b6882715be471b11", "32535349cd804fff019d79c703a53e43",
      "ff48e23f6f0329746cf5bc9a1645ca46"};
  const char* const in_g2[] = {
      "55e88899e0ddd9aec153f3e2ce866f5d", "1bd5a6d3fe487f12b80b77034abff5ec",
      "c03f517e64c005aeb9b69c16a209cc41", "262c8074842ad92a7188fcd9b5e4381a",
      "e71b0c3d1796ed6fae681849c6ae159f"};
  const auto tag = [](const std::string& group) {
    return "QUUX-V01-CS02-with-BLS12381" + group + "_XMD:SHA-256_SSWU_RO_";
  };
  for (const Groups* groups : all_arithmetic()) {
    if (groups->curve() != Curve::bls12_381) continue;
    SCOPED_TRACE(name_of(groups->backend()));
    const std::vector<G1> batch = groups->hash_to_curve(tag("G1"), messages);
    for (size_t i = 0; i < messages.size(); ++i) {
      EXPECT_EQ(digest_of(batch.at(i)), in_g1[i]);
      EXPECT_EQ(digest_of(groups->hash_to_curve(tag("G1"), {&messages[i], 1}).at(0)), in_g1[i]);
      EXPECT_EQ(digest_of(groups->hash_to_twist(tag("G2"), messages[i])), in_g2[i]);
    }
  }
}

}  // namespace
}  // namespace abebench::pairing
