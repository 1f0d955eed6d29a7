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
    const std::array bases = {base, -base, k * base, 2 * base, base, group.identity()};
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
ON_EACH_GROUPS(BatchTest);

TEST_P(BatchTest, SumsEqualSingleMultiples) {
  for (const size_t height : {0, 1, 3, 4, 9, 19}) {
    for (const auto& [points, combs] : {std::pair{1, 0}, {2, 0}, {0, 2}, {3, 1}})
      expect_right_sums(groups.p(), height, points, combs);
    expect_right_sums(groups.q(), height, height == 3, 2);
  }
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
