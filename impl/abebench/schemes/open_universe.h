// What FAME, FABEO and the scheme of Rouselakis and Waters share. In each, any string is an
// attribute, and a message is an element of GT. P and Q are the groups' generators.
#pragma once

#include "abebench/schemes/cpabe.h"

namespace abebench::cpabe {

using pairing::Column, pairing::kG1Width, pairing::kG2Width;

// A hash's input is a byte for its kind, then fields of a fixed width, and a name last. So no name
// can stand for another kind of input. docs/formats.md has the inputs.
enum class HashKind : char { reserved, attribute, column };

inline std::string hash_input(HashKind kind, std::string_view rest = {}) {
  return static_cast<char>(kind) + std::string(rest);
}

// The sum of omega times point_of(row), over the parts.
G1 weighted_sum(const Groups& groups, std::span<const Opening::Part> parts, auto point_of) {
  G1 sum = groups.g1().identity();
  std::vector<Scalar> long_omegas;
  std::vector<G1> points;
  for (const auto& [row, omega] : parts) {
    if (const Scalar* k = std::get_if<Scalar>(&omega)) {
      long_omegas.push_back(*k);
      points.push_back(point_of(row));
    } else {
      sum = sum + std::get<int64_t>(omega) * point_of(row);
    }
  }
  return points.empty() ? sum : sum + groups.g1().sum_public(long_omegas, points);
}

// A point of a secret key, with its lines if the key is used often.
class Pairable {
 public:
  Pairable(const Groups& groups, const G2& q, Use use)
      : q_(q), lines_(use == Use::often ? std::optional(groups.lines(q)) : std::nullopt) {}

  Term with(const G1& p) const { return lines_ ? Term{p, &*lines_} : Term{p, &q_}; }
  size_t bytes() const { return lines_ ? lines_->bytes : 0; }

 private:
  G2 q_;
  std::optional<Lines> lines_;
};

// A secret key whose points of G2 are in its member R: one point, or a range of them.
template <class SecretKey>
struct PreparedKey {
  PreparedKey(const Groups& groups, SecretKey key, Use use = Use::often)
      : groups(groups), key(std::move(key)) {
    if constexpr (std::ranges::range<decltype(key.R)>) {
      for (const G2& q : this->key.R) R.emplace_back(groups, q, use);
    } else {
      R.emplace_back(groups, this->key.R, use);
    }
  }
  size_t bytes() const { return R.size() * R.at(0).bytes(); }

  const Groups& groups;
  SecretKey key;
  std::vector<Pairable> R;
};

}  // namespace abebench::cpabe

namespace abebench::formats {

template <class Value, size_t N>
  requires(!std::is_same_v<Value, std::byte>)
struct Usual<std::array<Value, N>> {
  static void write(const auto& groups, pairing::Writer& out, const std::array<Value, N>& all) {
    for (const Value& value : all) Usual<Value>::write(groups, out, value);
  }
  static std::array<Value, N> read(const auto& groups, pairing::Reader& in) {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return std::array<Value, N>{(void(I), Usual<Value>::read(groups, in))...};
    }(std::make_index_sequence<N>());
  }
};

// A list with one value for each use of the most used attribute of the object's policy.
template <class Value>
struct PerUse : PerRow<Value> {
  static std::vector<Value> read(const auto& groups, pairing::Reader& in,
                                 const policy::AccessStructure& structure) {
    return PerRow<Value>::read_list(groups, in, structure.most_uses());
  }
};

}  // namespace abebench::formats
