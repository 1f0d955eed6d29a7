// Every call of groups.h that may take a secret, and two planted leaks.
#include <cstdio>

#include "poison.h"

namespace abebench {
namespace {

using namespace pairing;

Scalar secret_scalar(const Scalar& k) { return Scalar::decode(k.curve(), secret(k.encode())); }

// So that two builds can be compared.
void print(Bytes bytes) {
  unpoison(bytes.data(), bytes.size());
  for (const std::byte byte : bytes) std::printf("%02x", int(byte));
  std::printf("\n");
}

// `rows` is enough to fill lanes and leave some over.
template <size_t K>
void check_group(const Groups& groups, const Element<K>& generator, size_t rows, Rng& rng) {
  const Group<K>& group = *generator.group;
  const Scalar k = secret_scalar(groups.random(rng)), open = groups.random(rng);
  const Element<K> a = group.multiply(generator, k);
  const Fixed<K> table = group.fix(a);
  std::vector<Scalar> scalars = {k, -k, secret_scalar(groups.scalar(0))};
  scalars.resize(rows, k * k + k / (k - open));
  const std::vector<Element<K>> points(rows, a);

  std::vector<Element<K>> all = group.combine({{scalars, points}, {scalars, table}});
  all.push_back(group.multiples_public(std::vector(rows, open), points)[0]);
  all.insert(all.end(),
             {group.multiply(a, k), table->multiply(k), group.multiply(a, int64_t{-77}),
              group.multiply_public(a, open), group.add(a, a), group.add(a, group.negate(a))});
  Bytes bytes;
  for (const Element<K>& each : all) std::ranges::copy(group.encode(each), back_inserter(bytes));
  expect_secret(std::span(bytes).first(group.encoded_size()));
  expect(group.decode_all(secret(bytes)) == all, "the elements must read back");
  print(bytes);
}

void check_groups(const Groups& groups) {
  Rng rng = Rng::from_seed("secrets");
  check_group(groups, groups.p(), 9, rng);
  check_group(groups, groups.q(), 3, rng);
  check_group(groups, groups.pair(groups.p(), groups.q()), 3, rng);

  const std::vector k = {secret_scalar(groups.random(rng)), secret_scalar(groups.random(rng))};
  expect_secret(Scalar::inverses(k)[1].encode());
  expect_secret(Scalar::at_integers(k, 3)[2].encode());
  const G1 p = k[0] * groups.p();
  const G2 q = k[1] * groups.q();
  const Lines lines = groups.lines(q);
  const Bytes product = groups.gt().encode(groups.pair(std::array{Term{p, &q}, Term{p, &lines}}));
  expect_secret(product);
  print(product);
}

}  // namespace

void check_library(std::string_view name, const Groups& groups) {
  if (name == "leak-by-branch") {
    groups.g1().multiply_public(groups.p(), secret_scalar(groups.scalar(12345)));
  } else if (name == "leak-by-address") {
    static volatile char table[256];
    table[0] = table[secret(std::array<uint8_t, 1>{7})[0]];
  } else {
    expect(name == "groups", "there is no such check");
    check_groups(groups);
  }
}

}  // namespace abebench
