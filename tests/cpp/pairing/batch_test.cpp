// Batches and hashes, against one operation at a time.
#include "abebench/core/hash.h"
#include "abebench/pairing/tally.h"
#include "abebench/sampling/uniform.h"
#include "pairing_support.h"

namespace abebench::pairing {
namespace {

class BatchTest : public OnEachGroups {
 protected:
  // Drawn from so few values that sums often meet an equal or an opposite term.
  template <size_t K>
  void expect_right_sums(const Element<K>& base, size_t height, size_t points, size_t combs) {
    const Group<K>& group = *base.group;
    const Scalar k = groups.random(rng);
    const std::array scalars = {k,
                                -k,
                                groups.random(rng),
                                groups.scalar(1),
                                groups.scalar(0),
                                groups.scalar(-1),
                                groups.scalar(8),
                                k};
    const std::array bases = {
        base, group.negate(base), group.multiply(base, k), group.add(base, base),
        base, group.identity()};
    const auto draw = [&](const auto& from, size_t choices) {
      std::vector<std::decay_t<decltype(from[0])>> drawn;
      for (const int64_t i : sample_below(height + 1, choices, rng)) drawn.push_back(from[i]);
      drawn.pop_back();
      return drawn;
    };
    std::vector<Column<K>> columns;
    while (columns.size() < points)
      columns.emplace_back(draw(scalars, scalars.size()), draw(bases, bases.size() - height % 2));
    for (size_t j = 0; j < combs; ++j)
      columns.emplace_back(draw(scalars, scalars.size()),
                           fix(bases[j == 1 && height == 4 ? 5 : 0]));
    EXPECT_TRUE(group.combine(columns) == group.Group<K>::combine(columns))
        << height << " sums of " << points << " points and " << combs << " combs";
  }
};
ON_EACH_ARITHMETIC(BatchTest);

TEST_P(BatchTest, SumsEqualSingleMultiples) {
  for (const size_t height : {0, 1, 3, 4, 6, 19}) {
    for (const auto& [points, combs] : {std::pair{1, 0}, {2, 0}, {0, 2}, {3, 1}})
      expect_right_sums(groups.p(), height, points, combs);
    expect_right_sums(groups.q(), height, height == 3, 2);
  }
  expect_right_sums(groups.pair(groups.p(), groups.q()), 3, 2, 1);
}

TEST_P(BatchTest, PublicScalarsGiveWhatSecretOnesDo) {
  const G1 p = groups.random(rng) * groups.p();
  const Scalar large = groups.scalar(INT64_MAX), one = groups.scalar(1), zero = groups.scalar(0);
  // The first eight are short, and the next eight are not.
  std::vector k = {zero, one, -one, one + one, large, -large - one, large * groups.scalar(1 << 30),
                   one};
  k.insert(k.end(), {zero, one, large * large, large * large + one});
  while (k.size() < 18) k.push_back(groups.random(rng));
  std::vector<G1> points(k.size(), p);
  points[7] = points[12] = groups.g1().identity();
  points[13] = -p;
  const std::vector<G1> expected = groups.g1().combine({{k, points}});
  EXPECT_TRUE(groups.g1().multiples_public(k, points) == expected);
  G1 sum = groups.g1().identity();
  for (const G1& each : expected) sum = sum + each;
  EXPECT_TRUE(groups.g1().sum_public(k, points) == sum);
  EXPECT_TRUE(groups.g1().sum_public({}, {}) == groups.g1().identity());
  EXPECT_THROW(groups.g1().multiples_public(k, {&p, 1}), InvalidArgument);
  EXPECT_THROW(groups.g1().combine({{k, groups.g1().fix_public(p)}}), InvalidArgument);
}

TEST_P(BatchTest, OneBadPointInAnyPlaceSpoilsABatch) {
  const auto check = [&]<size_t K>(const Element<K>& base) {
    const Group<K>& group = *base.group;
    std::vector<Element<K>> points = {group.identity()};
    while (points.size() < 10) points.push_back(points.back() + points.back() - base);
    std::swap(points[0], points[3]);
    Bytes bytes;
    for (const auto& p : points) std::ranges::copy(group.encode(p), std::back_inserter(bytes));
    EXPECT_TRUE(group.decode_all(bytes) == points);
    EXPECT_THROW(group.decode_all(std::span(bytes).subspan(1)), FormatError);

    // One encoding for each error: off the curve, and outside the subgroup if that can be.
    std::map<std::string, Bytes> spoilt;
    for (int change = 1; change <= 16; ++change) {
      Bytes other = group.encode(base);
      other.back() ^= std::byte(change);
      spoilt[error_from<FormatError>([&] { group.decode(other); })] = other;
    }
    EXPECT_EQ(spoilt.size(), 2u);
    for (const auto& [error, other] : spoilt) {
      for (const size_t place : {0, 4, 7, 9}) {
        Bytes copy = bytes;
        std::ranges::copy(other, &copy[place * other.size()]);
        EXPECT_EQ(error_from<FormatError>([&] { group.decode_all(copy); }), error) << place;
      }
    }
  };
  check(groups.p());
  check(groups.q());
}

// Its multiples meet every special case of addition.
TEST_P(BatchTest, APointOfOrderThreeIsRefusedInABatch) {
  if (groups.curve() != Curve::bls12_381) return;
  Bytes bytes;
  for (int i = 0; i < 8; ++i)
    std::ranges::copy(groups.g1().encode(groups.p()), back_inserter(bytes));
  std::fill_n(&bytes[48], 48, std::byte{});  // (0, 2)
  bytes[48] = std::byte{0x80};
  EXPECT_EQ(error_from<FormatError>([&] { groups.g1().decode_all(bytes); }),
            "a point is not in the subgroup");
}

// One sum doubles at its first step, while the others have not begun.
TEST_P(BatchTest, ASpecialCaseIsNotForgotten) {
  std::vector k(8, groups.scalar(1));
  k[0] = groups.scalar(0x11111);
  const Column<kG1Width> column(k, std::vector(8, groups.p()));
  EXPECT_TRUE(groups.g1().combine({column, column})[0] == 0x22222 * groups.p());
}

TEST_P(BatchTest, ColumnsThatDoNotFitAreRefused) {
  const Groups& other = Groups::of(groups.curve() == kCurves[0] ? kCurves[1] : kCurves[0]);
  const Scalar k = groups.scalar(3);
  const std::vector one(1, groups.p()), two(2, groups.p());
  EXPECT_THROW(groups.g1().combine({{k, one}, {k, two}}), InvalidArgument);
  EXPECT_THROW(groups.g1().combine({{std::vector{k}, two}}), InvalidArgument);
  EXPECT_THROW(groups.g1().combine({{std::vector{k}, fix(other.p())}}), InvalidArgument);
  EXPECT_THROW(groups.g1().combine({{other.scalar(3), one}}), InvalidArgument);
}

// Decoding refuses a point outside the subgroup. The Python model checks the values in G1.
TEST_P(BatchTest, HashesAreMembersAndTheSameAloneAndOnEveryBackEnd) {
  const Groups& portable = Groups::of(groups.curve(), Backend::portable);
  std::vector<std::string> messages;
  while (messages.size() < 13) messages.emplace_back(20 * messages.size(), 'x');
  const std::vector<G1> hashes = groups.hash_to_curve("tag", messages);
  std::set<Bytes> distinct;
  for (size_t i = 0; i < messages.size(); ++i) {
    const Bytes alone = portable.g1().encode(portable.hash_to_curve("tag", {&messages[i], 1})[0]);
    EXPECT_TRUE(groups.g1().decode(alone) == hashes[i]);
    distinct.insert(alone);
  }
  for (const std::string& tag : {std::string(255, 't'), std::string(256, 't')}) {
    const Bytes bytes = portable.g2().encode(portable.hash_to_twist(tag, "x"));
    EXPECT_TRUE(groups.g2().decode(bytes) == groups.hash_to_twist(tag, "x"));
    distinct.insert(bytes);
  }
  EXPECT_EQ(distinct.size(), 15u);
  EXPECT_THROW(groups.hash_to_scalar("", "x"), InvalidArgument);
}

TEST_P(BatchTest, CountingGroupsCountEachWayToAMultiple) {
  CountingGroups counting(groups);
  const Scalar k = groups.random(rng);
  const G1 p = counting.p();
  const G1 sum = k * p + k * fix(p) + 2 * p + -1 * p + counting.g1().combine({{k, {p, p}}})[1];
  EXPECT_EQ(counting.g1().encode(sum),
            groups.g1().encode((k + k + k + groups.scalar(1)) * groups.p()));
  EXPECT_EQ(counting.take().g1.multiples, 5);
  EXPECT_EQ(counting.take().g1.multiples, 0);
}

}  // namespace
}  // namespace abebench::pairing
