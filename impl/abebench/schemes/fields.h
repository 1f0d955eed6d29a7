// A key or ciphertext lists its fields once. Its stored bytes, and so its size, follow from that
// list, and so do the vectors that the driver prints. The list stands in the scheme's namespace:
//
//   constexpr auto fields(std::type_identity<PublicKey>) {
//     return Fields<Params>("bv-pre public key").add("a", &PublicKey::a).add("b", &PublicKey::b);
//   }
//
// The fields must be all the members, in the order of their declaration.
#pragma once

#include <algorithm>
#include <array>
#include <tuple>
#include <type_traits>

#include "abebench/core/bytes.h"

namespace abebench {

// A format stores one field. It has write(params, out, value) and read(params, in). If the
// field's length depends on a policy, both also take the object's first field, which holds it.
namespace formats {

// The format of a type that needs only one. stored.h has those of lattices, and cpabe.h those of
// pairings.
template <class Value>
struct Usual;

}  // namespace formats

template <class Object, class Value, class Format>
struct NamedField {
  const char* name;  // In the vectors. An empty name leaves the field out of them.
  Value Object::* member;
  Format format;
};

template <class Parameters, class... Listed>
struct Fields {
  using Params = Parameters;

  // `kind` names the object in its frame. A part of another object has no frame, and no kind.
  constexpr explicit Fields(std::string_view kind = {}, std::tuple<Listed...> list = {})
      : kind(kind), list(list) {}

  template <class Object, class Value, class Format = formats::Usual<Value>>
  constexpr auto add(const char* name, Value Object::* member, Format format = {}) const {
    using Added = NamedField<Object, Value, Format>;
    return Fields<Params, Listed..., Added>(
        kind, std::tuple_cat(list, std::tuple(Added{name, member, format})));
  }

  std::string_view kind;
  std::tuple<Listed...> list;
};

template <class Object>
concept HasFields = requires { fields(std::type_identity<Object>()); };

template <HasFields Object>
inline constexpr auto kFieldsOf = fields(std::type_identity<Object>());

template <HasFields Object>
using ParamsOf = typename decltype(fields(std::type_identity<Object>()))::Params;

// Calls visit(name, value) for each field, in order.
template <HasFields Object>
void for_each_field(const Object& object, auto visit) {
  std::apply([&](const auto&... field) { (visit(field.name, object.*field.member), ...); },
             kFieldsOf<Object>.list);
}

namespace formats {

template <HasFields Object>
struct Usual<Object> {
  static constexpr const auto& kList = kFieldsOf<Object>.list;

  static void write(const auto& params, auto& out, const Object& object) {
    const auto write_field = [&](const auto& field) {
      const auto& value = object.*field.member;
      if constexpr (requires { field.format.write(params, out, value); })
        field.format.write(params, out, value);
      else
        field.format.write(params, out, value, object.*std::get<0>(kList).member);
    };
    std::apply([&](const auto&... field) { (write_field(field), ...); }, kList);
  }

  static Object read(const auto& params, auto& in) { return read_rest(params, in); }

 private:
  // A ring element cannot be made empty and filled in later, so the object is made last.
  template <class... Values>
  static Object read_rest(const auto& params, auto& in, Values... done) {
    if constexpr (sizeof...(done) == std::tuple_size_v<std::remove_cvref_t<decltype(kList)>>) {
      return Object{std::move(done)...};
    } else {
      auto next = read_field(std::get<sizeof...(done)>(kList).format, params, in, done...);
      return read_rest(params, in, std::move(done)..., std::move(next));
    }
  }

  static auto read_field(const auto& format, const auto& params, auto& in, const auto&... done) {
    if constexpr (requires { format.read(params, in); })
      return format.read(params, in);
    else
      return format.read(params, in, std::get<0>(std::tie(done...)));
  }
};

// A salt or a seed.
template <size_t N>
struct Usual<std::array<std::byte, N>> {
  static void write(const auto&, auto& out, std::span<const std::byte> bytes) { out.raw(bytes); }
  static std::array<std::byte, N> read(const auto&, ByteReader& in) {
    std::array<std::byte, N> bytes;
    std::ranges::copy(in.raw(N), bytes.begin());
    return bytes;
  }
};

template <size_t N>
struct Usual<SecretArray<std::byte, N>> : Usual<std::array<std::byte, N>> {};

}  // namespace formats

// Throws InvalidArgument if the object does not have the shape that the parameters give it.
template <HasFields Object>
Bytes serialise(const ParamsOf<Object>& params, const Object& object) {
  return store(params, kFieldsOf<Object>.kind,
               [&](auto& out) { formats::Usual<Object>::write(params, out, object); });
}

// Throws FormatError if the bytes are damaged, or hold another kind of object or other parameters.
template <HasFields Object>
Object deserialise(const ParamsOf<Object>& params, std::span<const std::byte> bytes) {
  return restore(params, kFieldsOf<Object>.kind, bytes,
                 [&](auto& in) { return formats::Usual<Object>::read(params, in); });
}

}  // namespace abebench
