// The stored form of objects that are made of group elements. docs/formats.md has the layout.
#pragma once

#include "abebench/pairing/groups.h"

namespace abebench::pairing {

class Writer : public ByteWriter<Writer> {
 public:
  Writer& operator<<(size_t value) { return count(value); }
  Writer& operator<<(std::string_view value) { return text(value); }
  Writer& operator<<(const Scalar& k) { return raw(k.encode()); }
  template <size_t K>
  Writer& operator<<(const Element<K>& a) {
    return raw(a.group->encode(a));
  }

  Bytes finish(const Groups& groups, std::string_view kind) const {
    return wrap(kind, name_of(groups.curve()), bytes_);
  }
};

// Every member throws FormatError for damaged data. The bytes are not copied.
class Reader : public ByteReader {
 public:
  Reader(const Groups& groups, std::string_view kind, std::span<const std::byte> bytes)
      : ByteReader(unwrap(kind, name_of(groups.curve()), bytes)), groups_(groups) {}

  Scalar scalar() { return Scalar::decode(groups_.curve(), raw(Scalar::kSize)); }
  G1 g1() { return element(groups_.g1()); }
  G2 g2() { return element(groups_.g2()); }
  Gt gt() { return element(groups_.gt()); }

  // Returns the object, if nothing is left over.
  template <class Object>
  Object finish(Object object) const {
    ByteReader::finish();
    return object;
  }

 private:
  template <size_t K>
  Element<K> element(const Group<K>& group) {
    return group.decode(raw(group.encoded_size()));
  }

  const Groups& groups_;
};

// write(Writer&) gives the contents of the frame.
template <class Write>
Bytes store(const Groups& groups, std::string_view kind, Write write) {
  Writer out;
  write(out);
  return out.finish(groups, kind);
}

// read(Reader&) makes the object, and must take all of the contents. Throws FormatError.
template <class Read>
auto restore(const Groups& groups, std::string_view kind, std::span<const std::byte> bytes,
             Read read) {
  Reader in(groups, kind, bytes);
  return in.finish(read(in));
}

}  // namespace abebench::pairing
