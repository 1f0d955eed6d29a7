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
  G1 g1() { return next(groups_.g1(), g1_); }
  G2 g2() { return next(groups_.g2(), g2_); }
  Gt gt() { return groups_.gt().decode(raw(groups_.gt().encoded_size())); }

  // Decodes in batches all the points that read(Reader&) will ask for. To find them, it calls read
  // once with the identity for each.
  void decode_ahead(auto read) {
    Reader scout = *this;
    scout.scouting_ = true;
    scout.finish(read(scout));
    g1_.ready = groups_.g1().decode_all(scout.g1_.bytes);
    g2_.ready = groups_.g2().decode_all(scout.g2_.bytes);
  }

  // Returns the object, if nothing is left over.
  template <class Object>
  Object finish(Object object) const {
    ByteReader::finish();
    return object;
  }

 private:
  template <size_t K>
  struct Points {
    Bytes bytes;
    std::vector<Element<K>> ready;
    size_t used = 0;
  };

  template <size_t K>
  Element<K> next(const Group<K>& group, Points<K>& points) {
    const auto bytes = raw(group.encoded_size());
    if (points.used < points.ready.size()) return points.ready[points.used++];
    if (!scouting_) return group.decode(bytes);
    points.bytes.insert(points.bytes.end(), bytes.begin(), bytes.end());
    return group.identity();
  }

  const Groups& groups_;
  Points<kG1Width> g1_;
  Points<kG2Width> g2_;
  bool scouting_ = false;
};

// write(Writer&) gives the contents of the frame.
template <class Write>
Bytes store(const Groups& groups, std::string_view kind, Write write) {
  Writer out;
  write(out);
  return out.finish(groups, kind);
}

// read(Reader&) makes the object, and must take all of the contents. It is called twice, and may
// not depend on the values of the points. Throws FormatError.
template <class Read>
auto restore(const Groups& groups, std::string_view kind, std::span<const std::byte> bytes,
             Read read) {
  Reader in(groups, kind, bytes);
  in.decode_ahead(read);
  return in.finish(read(in));
}

}  // namespace abebench::pairing
