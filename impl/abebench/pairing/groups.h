// The pairing library as schemes see it: three groups and a bilinear map, for a curve and a back
// end that are chosen at run time. The time that a call takes depends on no element and no scalar,
// unless it says that one is public. docs/constant-time.md has the exact claim.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "abebench/core/backend.h"
#include "abebench/core/error.h"
#include "abebench/pairing/scalar.h"

namespace abebench::pairing {

// Room for K coefficients of either field, in a form that only the back end knows. It is zeroed
// when it dies.
template <size_t K>
struct Storage {
  Storage() = default;
  // Not defaulted, for the same reason as SecretArray's.
  Storage(const Storage& other) noexcept { *this = other; }
  Storage& operator=(const Storage&) = default;
  ~Storage() { wipe(bytes, sizeof(bytes)); }
  bool operator==(const Storage&) const = default;

  alignas(8) std::byte bytes[48 * K];
};

template <size_t K>
class Group;

// Mixing the elements of two curves, or of two back ends, throws InvalidArgument.
template <size_t K>
struct Element {
  friend bool operator==(const Element& a, const Element& b) { return a.group->equal(a, b); }

  const Group<K>* group;
  Storage<K> storage;
};

// How many coefficients an element takes: three coordinates in Fp, three in Fp2, and one of Fp12.
inline constexpr size_t kG1Width = 3, kG2Width = 6, kGtWidth = 12;

using G1 = Element<kG1Width>;
using G2 = Element<kG2Width>;
using Gt = Element<kGtWidth>;

// A table that makes the multiples of one element about three times cheaper.
template <size_t K>
class Comb {
 public:
  virtual ~Comb() = default;
  virtual Element<K> multiply(const Scalar& k) const = 0;
  virtual size_t bytes() const = 0;
};

template <size_t K>
using Fixed = std::shared_ptr<const Comb<K>>;

// A fixed element of each group, with its table. fix() makes one.
using FixedG1 = Fixed<kG1Width>;
using FixedG2 = Fixed<kG2Width>;
using FixedGt = Fixed<kGtWidth>;

// One term of each of many sums: k[i] times points[i], or times a fixed base.
template <size_t K>
struct Column {
  Column(std::vector<Scalar> k, std::vector<Element<K>> points)
      : k(std::move(k)), points(std::move(points)) {}
  Column(const Scalar& k, std::vector<Element<K>> points)
      : k(points.size(), k), points(std::move(points)) {}
  Column(std::vector<Scalar> k, Fixed<K> fixed) : k(std::move(k)), fixed(std::move(fixed)) {}

  std::vector<Scalar> k;
  std::vector<Element<K>> points;
  Fixed<K> fixed;
};

// The number of sums. Throws InvalidArgument unless all the columns have it.
template <size_t K>
size_t height_of(const std::vector<Column<K>>& columns) {
  const size_t height = columns.empty() ? 0 : columns[0].k.size();
  for (const auto& [k, points, fixed] : columns)
    require(k.size() == height && (fixed || points.size() == height), "the columns differ in size");
  return height;
}

// This interface writes GT additively, like the other two groups. The operators below give each
// group its usual notation.
template <size_t K>
class Group {
 public:
  using E = Element<K>;

  virtual E identity() const = 0;
  virtual E add(const E& a, const E& b) const = 0;
  virtual E negate(const E& a) const = 0;
  virtual bool equal(const E& a, const E& b) const = 0;
  virtual E multiply(const E& a, const Scalar& k) const = 0;
  virtual Fixed<K> fix(const E& a) const = 0;

  // These are faster, but their time tells of the scalars, which must be public. The bases may
  // be secret. A table from fix_public() cannot stand in a Column.
  virtual E multiply(const E& a, int64_t k) const = 0;
  virtual E sum_public(std::span<const Scalar> k, std::span<const E> points) const {
    require(k.size() == points.size(), "the columns differ in size");
    E sum = identity();
    for (size_t i = 0; i < k.size(); ++i) sum = add(sum, multiply(points[i], k[i]));
    return sum;
  }
  virtual std::vector<E> multiples_public(std::span<const Scalar> k,
                                          std::span<const E> points) const {
    require(k.size() == points.size(), "the columns differ in size");
    std::vector<E> all;
    for (size_t i = 0; i < k.size(); ++i) all.push_back(multiply_public(points[i], k[i]));
    return all;
  }
  virtual Fixed<K> fix_public(const E& a) const { return fix(a); }
  E multiply_public(const E& a, const Scalar& k) const { return sum_public({&k, 1}, {&a, 1}); }

  // Makes points affine, with one inversion for all. That saves one for each when it is encoded.
  virtual void normalise(std::span<E* const> elements) const = 0;
  // The sums across the columns. The back ends are much faster at this than one sum at a time, and
  // make the sums affine.
  virtual std::vector<E> combine(const std::vector<Column<K>>& columns) const {
    std::vector<E> sums(height_of(columns), identity());
    for (const auto& [k, points, fixed] : columns) {
      for (size_t i = 0; i < sums.size(); ++i)
        sums[i] = add(sums[i], fixed ? fixed->multiply(k[i]) : multiply(points[i], k[i]));
    }
    return sums;
  }

  // Compressed. Decoding throws FormatError for anything but the encoding of a member.
  virtual size_t encoded_size() const = 0;
  virtual Bytes encode(const E& a) const = 0;
  virtual E decode(std::span<const std::byte> bytes) const = 0;
  // Encodings that follow one another. With IFMA this is several times faster than one at a time.
  virtual std::vector<E> decode_all(std::span<const std::byte> bytes) const {
    std::vector<E> all;
    for (size_t i = 0; i < bytes.size(); i += encoded_size())
      all.push_back(decode(bytes.subspan(i, std::min(encoded_size(), bytes.size() - i))));
    return all;
  }
  // Affine x then y, or an element of Fp12; each from its lowest coefficient. `a` is public.
  virtual std::vector<BigInt> coordinates(const E& a) const = 0;

 protected:
  ~Group() = default;
};

template <size_t K>
concept IsPoint = K != kGtWidth;

template <size_t K>
  requires IsPoint<K>
Element<K> operator+(const Element<K>& p, const Element<K>& q) {
  return p.group->add(p, q);
}
template <size_t K>
  requires IsPoint<K>
Element<K> operator-(const Element<K>& p) {
  return p.group->negate(p);
}
template <size_t K>
  requires IsPoint<K>
Element<K> operator-(const Element<K>& p, const Element<K>& q) {
  return p + -q;
}
template <class Number, size_t K>
  requires IsPoint<K>
Element<K> operator*(const Number& k, const Element<K>& p) {
  return p.group->multiply(p, k);
}
template <size_t K>
  requires IsPoint<K>
Element<K> operator*(const Scalar& k, const Fixed<K>& p) {
  return p->multiply(k);
}

inline Gt operator*(const Gt& g, const Gt& h) { return g.group->add(g, h); }
inline Gt operator/(const Gt& g, const Gt& h) { return g * h.group->negate(h); }
Gt pow(const Gt& g, const auto& k) { return g.group->multiply(g, k); }
inline Gt pow(const FixedGt& g, const Scalar& k) { return g->multiply(k); }

template <size_t K>
Fixed<K> fix(const Element<K>& a) {
  return a.group->fix(a);
}

// The lines of a point of G2 that is paired many times.
struct Lines {
  const Group<kG2Width>* group;
  std::shared_ptr<const void> table;
  size_t bytes;
};

// One pairing of a product. The second argument is not owned.
struct Term {
  G1 p;
  std::variant<const G2*, const Lines*> q;
};

// A product of pairings before its final exponentiation.
struct Unreduced {
  Gt value;
};

// The operations of Fp2 that the NEON paper's Table 4 times. Their operands are two little-endian
// residues of the field's width, in Montgomery form.
enum class FieldOperation { add, multiply, square, invert };

class Groups {
 public:
  // These live as long as the program. Throws Unavailable if this CPU lacks the back end.
  static const Groups& of(Curve curve, Backend backend);
  static const Groups& of(Curve curve) { return of(curve, backends().back()); }
  // Slowest first. `avx2` stands for the x86-64 code, which needs MULX and ADX too. `avx512` also
  // needs IFMA.
  static std::vector<Backend> backends();

  virtual Curve curve() const = 0;
  virtual Backend backend() const = 0;
  virtual const Group<kG1Width>& g1() const = 0;
  virtual const Group<kG2Width>& g2() const = 0;
  virtual const Group<kGtWidth>& gt() const = 0;
  // The generators.
  virtual const G1& p() const = 0;
  virtual const G2& q() const = 0;

  Scalar scalar(int64_t value) const { return {curve(), value}; }
  Scalar random(Rng& rng) const { return Scalar::random(curve(), rng); }
  // The message of a hash is public. This one is by trial and increment, as `waters` and `bsw` do.
  // It is in no standard.
  virtual G1 hash_to_g1(std::string_view domain, std::string_view message) const = 0;
  // These three follow RFC 9380, with SHA-256. They throw InvalidArgument for an empty tag.
  virtual std::vector<G1> hash_to_curve(std::string_view tag,
                                        std::span<const std::string> messages) const;
  virtual G2 hash_to_twist(std::string_view tag, std::string_view message) const;
  virtual Scalar hash_to_scalar(std::string_view tag, std::string_view message) const;

  virtual Lines lines(const G2& q) const = 0;
  virtual Unreduced miller_loop(std::span<const Term> terms) const = 0;
  virtual Gt final_exponentiation(const Unreduced& f) const = 0;
  Gt pair(std::span<const Term> terms) const { return final_exponentiation(miller_loop(terms)); }
  Gt pair(const G1& p, const G2& q) const { return pair(std::array{Term{p, &q}}); }

  // out[i] = a[i] op b[i]. In: spans of one size, and `out` apart from the others.
  virtual void apply(FieldOperation operation, std::span<const Storage<2>> a,
                     std::span<const Storage<2>> b, std::span<Storage<2>> out) const = 0;

 protected:
  ~Groups() = default;
};

}  // namespace abebench::pairing
