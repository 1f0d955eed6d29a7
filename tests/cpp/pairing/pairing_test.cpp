#include <ranges>

#include "abebench/core/error.h"
#include "abebench/pairing/counts.h"
#include "abebench/pairing/laws.h"
#include "driver/pairing/field_model.h"
#include "pairing_support.h"

namespace abebench::pairing {
namespace {

class GroupsTest : public OnEachGroups {
 protected:
  // Calls the function with a random element of each group.
  void for_each_group(auto function) {
    function(groups.random(rng) * groups.p());
    function(groups.random(rng) * groups.q());
    function(groups.pair(groups.random(rng) * groups.p(), groups.q()));
  }
};
ON_EACH_ARITHMETIC(GroupsTest);

template <size_t K>
Element<K> double_and_add(const Element<K>& a, const Scalar& k) {
  Element<K> sum = a.group->identity();
  for (size_t i = bit_length(k.integer()); i-- > 0;) {
    sum = a.group->add(sum, sum);
    if (bits_at(k.integer(), i, 1)) sum = a.group->add(sum, a);
  }
  return sum;
}

TEST_P(GroupsTest, FieldEqualsBigIntegers) {
  const driver::FieldModel model(groups.curve());
  const BigInt& p = model.p();
  Integers edges = {0, 1, 2, p - 1, p - 2, p / 2, p / 2 + 1};
  for (int bits = 32; bits < p.bits(); bits += 64) edges.push_back((BigInt(1) << (bits + 32)) - 1);
  std::vector<Storage<2>> a, b;
  for (const BigInt& x : edges) {
    for (const BigInt& y : edges) {
      a.insert(a.end(),
               {model.store(x, y), model.store(x, x), model.random(rng), model.random(rng)});
      b.insert(b.end(),
               {model.store(y, x), model.store(y, y), model.store(x, y), model.random(rng)});
    }
  }
  using enum FieldOperation;
  for (const FieldOperation operation : {add, multiply, square, invert}) {
    std::vector<Storage<2>> out(a.size());
    groups.apply(operation, a, b, out);
    for (size_t i = 0; i < a.size(); ++i)
      ASSERT_TRUE(out[i] == model.apply(operation, a[i], b[i])) << int(operation) << " " << i;
  }
}

TEST_P(GroupsTest, EveryMethodEqualsDoubleAndAdd) {
  for_each_group([&](const auto& a) {
    const auto comb = fix(a), of_paper = a.group->fix_public(a);
    for (const int64_t k :
         {int64_t{0}, int64_t{1}, int64_t{-1}, int64_t{2}, int64_t{-7}, INT64_MAX, INT64_MIN}) {
      const auto expected = double_and_add(a, groups.scalar(k));
      EXPECT_TRUE(a.group->multiply(a, k) == expected) << k;
      EXPECT_TRUE(a.group->multiply(a, groups.scalar(k)) == expected) << k;
      EXPECT_TRUE(comb->multiply(groups.scalar(k)) == expected) << k;
      EXPECT_TRUE(a.group->multiply_public(a, groups.scalar(k)) == expected) << k;
      EXPECT_TRUE(of_paper->multiply(groups.scalar(k)) == expected) << k;
    }
    for (int trial = 0; trial < 8; ++trial) {
      const Scalar k = groups.random(rng);
      EXPECT_TRUE(a.group->multiply(a, k) == comb->multiply(k));
      EXPECT_TRUE(a.group->multiply_public(a, k) == of_paper->multiply(k));
      EXPECT_TRUE(of_paper->multiply(k) == comb->multiply(k));
      EXPECT_TRUE(trial > 0 || comb->multiply(k) == double_and_add(a, k));
    }
    const auto zero = a.group->identity();
    EXPECT_FALSE(a == zero);
    EXPECT_TRUE(a.group->add(a, a.group->negate(a)) == zero);
    EXPECT_TRUE(a.group->multiply(zero, groups.random(rng)) == zero);
    EXPECT_TRUE(fix(zero)->multiply(groups.random(rng)) == zero);
  });
}

TEST_P(GroupsTest, ProductsAndFixedArgumentsEqualSinglePairings) {
  const Scalar a = groups.random(rng), b = groups.random(rng);
  const G1 p = a * groups.p(), no_p = groups.g1().identity();
  const G2 q = b * groups.q(), no_q = groups.g2().identity();
  const Gt e = groups.pair(groups.p(), groups.q()), one = groups.gt().identity();
  const Lines lines = groups.lines(q), no_lines = groups.lines(no_q);
  EXPECT_FALSE(e == one);
  EXPECT_TRUE(groups.pair(p, q) == pow(e, a * b));
  const std::vector<Term> terms = {
      {p, &groups.q()}, {no_p, &q}, {groups.p(), &lines}, {p, &no_q}, {p, &no_lines}};
  EXPECT_TRUE(groups.pair(terms) == pow(e, a + b));
  EXPECT_TRUE(groups.pair(std::array{Term{p, &q}, Term{-p, &lines}}) == one);
  EXPECT_TRUE(groups.pair({}) == one);
}

TEST_P(GroupsTest, GivesThePortableBytes) {
  const auto results = [](const Groups& groups) {
    Rng rng = Rng::from_seed("bytes");
    std::vector<Bytes> all;
    for (int trial = 0; trial < 4; ++trial) {
      const G1 p = groups.random(rng) * groups.p();
      const G2 q = groups.random(rng) * groups.q();
      const Gt e = pow(groups.pair(p, q), groups.random(rng));
      all.insert(all.end(), {groups.g1().encode(p), groups.g2().encode(q), groups.gt().encode(e)});
    }
    return all;
  };
  EXPECT_EQ(results(groups), results(Groups::of(groups.curve(), Backend::portable)));
}

TEST_P(GroupsTest, OnlyMembersAreDecoded) {
  for_each_group([&](const auto& a) {
    const auto& group = *a.group;
    for (const auto& b : {a, group.negate(a), group.identity()})
      EXPECT_TRUE(group.decode(group.encode(b)) == b);
    Bytes bytes = group.encode(a);
    EXPECT_THROW(group.decode(std::span(bytes).subspan(1)), FormatError);
    EXPECT_THROW(group.decode(Bytes(bytes.size(), std::byte{0xff})), FormatError);
    Bytes marked = group.encode(group.identity());
    marked.back() = std::byte{1};
    EXPECT_THROW(group.decode(marked), FormatError);

    // About half of all x are on the curve, and then hardly any in the subgroup, if there is one.
    size_t outside = 0, accepted = 0;
    for (int change = 1; change <= 16; ++change) {
      Bytes other = bytes;
      other.back() ^= std::byte(change);
      const std::string error = error_from<FormatError>([&] { group.decode(other); });
      outside += error.ends_with("subgroup");
      accepted += error == "no error";
    }
    const bool is_whole_curve = bytes.size() == 32;
    EXPECT_EQ(outside > 0, !is_whole_curve);
    EXPECT_EQ(accepted > 0, is_whole_curve);
  });
}

TEST_P(GroupsTest, HashesLandInG1) {
  const G1 h = groups.hash_to_g1("test", "a");
  EXPECT_TRUE(double_and_add(h, groups.scalar(-1)) == -h);
  EXPECT_FALSE(h == groups.hash_to_g1("test", "b"));
  EXPECT_FALSE(h == groups.hash_to_g1("other", "a"));
}

TEST(Groups, APointOfOrderThreeIsRefused) {
  Bytes bytes(48);  // (0, 2)
  bytes[0] = std::byte{0x80};
  EXPECT_EQ(error_from<FormatError>([&] { Groups::of(Curve::bls12_381).g1().decode(bytes); }),
            "a point is not in the subgroup");
}

TEST(Groups, CurvesDoNotMix) {
  const Groups &bn = Groups::of(Curve::bn254), &bls = Groups::of(Curve::bls12_381);
  EXPECT_THROW(bn.p() + bls.p(), InvalidArgument);
  EXPECT_THROW(bn.scalar(2) * bls.p(), InvalidArgument);
  EXPECT_THROW(bn.scalar(2) * bls.scalar(2), InvalidArgument);
  EXPECT_THROW(bn.pair(bn.p(), bls.q()), InvalidArgument);
}

TEST(Groups, ABackEndIsListedOrRefused) {
  const std::vector<Backend> listed = Groups::backends();
  EXPECT_EQ(std::ranges::count(listed, Backend::cuda), 0);
  for (const Backend backend :
       {Backend::portable, Backend::avx2, Backend::avx512, Backend::neon, Backend::cuda}) {
    if (std::ranges::count(listed, backend) == 0)
      EXPECT_THROW(Groups::of(Curve::bn254, backend), Unavailable) << name_of(backend);
    else
      EXPECT_EQ(Groups::of(Curve::bn254, backend).backend(), backend);
  }
}

TEST(Scalar, ArithmeticEqualsBigIntegers) {
  Rng rng = Rng::from_seed("scalars");
  for (const Curve curve : kCurves) {
    const auto big = [](const Scalar& k) { return to_bigint(k.integer()); };
    const BigInt r = big(Scalar(curve, -1)) + 1;
    for (int trial = 0; trial < 500; ++trial) {
      const Scalar a = Scalar::random(curve, rng),
                   b = trial < 40 ? Scalar(curve, 2 * trial - 39) : Scalar::random(curve, rng);
      ASSERT_EQ(big(a * b + a - b), (big(a) * big(b) + big(a) - big(b)) % r);
      ASSERT_TRUE(a / b * b == a);
      const Scalar zero(curve, 0), one(curve, 1);
      ASSERT_TRUE(Scalar::inverses(std::array{zero, a, zero, b}) ==
                  (std::vector{zero, one / a, zero, one / b}));
      ASSERT_TRUE(Scalar::decode(curve, a.encode()) == a);
    }
    EXPECT_THROW(Scalar::decode(curve, Bytes(32, std::byte{0x7f})), FormatError);
    EXPECT_THROW(Scalar(curve, 1) / Scalar(curve, 0), InvalidArgument);
  }
}

// The parts' bound decides how many digits a secret scalar gets. Past it, a multiple would be
// wrong.
template <class C, size_t kParts>
void expect_odd_parts(Curve curve, const BigInt& lambda) {
  const Splitter& splitter = Endomorphism<C, kParts>::splitter();
  const int length = splitter.odd_length();
  Rng rng = Rng::from_seed("parts");
  for (int trial = 0; trial < 2000; ++trial) {
    const Scalar k = trial < 40 ? Scalar(curve, trial - 20) : Scalar::random(curve, rng);
    std::array<Limbs256, kParts> signs;
    splitter.split_odd(k.integer(), length, signs);
    BigInt sum;
    for (const Limbs256& part : signs | std::views::reverse) {
      ASSERT_LE(int(bit_length(part)), length);
      sum = sum * lambda + 2 * to_bigint(part) + 1 - (BigInt(1) << length);
    }
    ASSERT_EQ(sum % to_bigint(C::kR), to_bigint(k.integer()));
  }
}

TEST(Scalar, SplitsIntoShortOddParts) {
  const auto on_curve = []<class C>(C) {
    expect_odd_parts<C, 2>(C::kCurve, C::g1_eigenvalue(parameter<C>()));
    expect_odd_parts<C, 4>(C::kCurve, C::frobenius_eigenvalue(parameter<C>()));
  };
  for (const Curve curve : kCurves) with_curve(curve, on_curve);
}

// The count in Fp is taken below that in Fp2, so each checks the other.
TEST(Counts, TheTwoAccountsAgree) {
  for (const Curve curve : kCurves) {
    for (auto [operation, n] : count_operations(curve)) {
      EXPECT_EQ(n["base_mul"], 3 * (n["mul"] + n["mul_e"]) + 2 * (n["sqr"] + n["sqr_e"]) +
                                   4 * n["inv"] + n["fp_mul"])
          << operation;
      EXPECT_EQ(n["base_red"], 2 * (n["mul"] + n["sqr"] + n["red"]) + 3 * n["inv"] + n["fp_mul"])
          << operation;
    }
  }
  EXPECT_EQ(count_operations(Curve::bn254)["extra_fixed_pairing"]["mul_e"], (64 + 6) * 13);
}

}  // namespace
}  // namespace abebench::pairing
