// How the schemes with a trapdoor store their fields. fields.h says what a format is.
#pragma once

#include "abebench/schemes/dual_regev.h"
#include "abebench/schemes/stored.h"

namespace abebench::formats {

// A format from the pair of functions that write and read a value.
template <auto kWrite, auto kRead>
struct By {
  static void write(const TrapdoorParams& params, Writer& out, const auto& value) {
    kWrite(params, value, out);
  }
  static auto read(const TrapdoorParams& params, Reader& in) { return kRead(params, in); }
};

// A trapdoor's row A, without its constant 1.
using PublicRow = By<write_public, read_public>;
// A user's key, which is short, and so takes fewer bits than a uniform row.
using KeyRow = By<dual_regev::write_key, dual_regev::read_key>;
// Any m elements.
using FullRow = By<dual_regev::write_row, dual_regev::read_row>;

template <>
struct Usual<Preimage> : By<write_preimage, read_preimage> {};

template <>
struct Usual<Trapdoor> {
  static void write(const TrapdoorParams& params, Writer& out, const Trapdoor& trapdoor) {
    trapdoor.write(params, out);
  }
  static Trapdoor read(const TrapdoorParams& params, Reader& in) {
    return Trapdoor::read(params, in);
  }
};

inline void require_one_for_each_attribute(const auto& params, const auto& list) {
  require(list.size() == params.attributes(), "there must be one value for each attribute");
}

// A list with one value for each attribute, each in the given format.
template <class Format>
struct PerAttribute {
  static void write(const auto& params, Writer& out, const auto& list) {
    require_one_for_each_attribute(params, list);
    for (const auto& value : list) Format::write(params, out, value);
  }
  static auto read(const auto& params, Reader& in) {
    std::vector<decltype(Format::read(params, in))> list;
    while (list.size() < params.attributes()) list.push_back(Format::read(params, in));
    return list;
  }
};

// A list with one value for each attribute, each as a letter.
template <class List>
struct Letters {
  void write(const auto& params, Writer& out, const List& list) const {
    require_one_for_each_attribute(params, list);
    alphabet.write(list, out);
  }
  List read(const auto& params, Reader& in) const {
    return alphabet.read<List>(params.attributes(), in);
  }

  Alphabet alphabet;
};

}  // namespace abebench::formats
