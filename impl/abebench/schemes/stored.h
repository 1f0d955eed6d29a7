// The frame around a lattice scheme's stored objects. Its parameters have ring() and description().
#pragma once

#include "abebench/core/envelope.h"
#include "abebench/core/error.h"
#include "abebench/ring/packing.h"
#include "abebench/schemes/fields.h"

namespace abebench {

// write(Writer&) gives the contents.
template <class Params, class Write>
Bytes store(const Params& params, std::string_view kind, Write write) {
  Writer out(params.ring());
  write(out);
  return wrap(kind, params.description(), out.bytes());
}

// read(Reader&) makes the object, and must take all of the contents. Throws FormatError.
template <class Params, class Read>
auto restore(const Params& params, std::string_view kind, std::span<const std::byte> bytes,
             Read read) {
  Reader in(params.ring(), unwrap(kind, params.description(), bytes));
  auto object = read(in);
  in.finish();
  return object;
}

template <>
struct formats::Usual<Poly> {
  static void write(const auto&, Writer& out, const Poly& element) { out.element(element); }
  static Poly read(const auto&, Reader& in) { return in.element(); }
};

// Stores a list of small values as one letter each. The first letter stands for the value `first`,
// and each further letter for the next value.
struct Alphabet {
  template <class List>
  void write(const List& list, Writer& out) const {
    std::string word;
    for (const auto value : list) word += letters.at(static_cast<int>(value) - first);
    out.raw(std::as_bytes(std::span(word)));
  }

  template <class List>
  List read(size_t size, Reader& in) const {
    List list;
    for (const std::byte letter : in.raw(size)) {
      const size_t index = letters.find(static_cast<char>(letter));
      if (index == letters.npos) throw FormatError("an attribute has an unknown value");
      list.push_back(static_cast<typename List::value_type>(static_cast<int>(index) + first));
    }
    return list;
  }

  std::string_view letters;
  int first;
};
// Whether an attribute is held.
constexpr Alphabet kHeld{"-+", 0};

}  // namespace abebench
