// Keys and ciphertexts as lines of vectors, by their lists of fields. docs/formats.md has the form.
#pragma once

#include <map>

#include "abebench/schemes/fields.h"
#include "driver/protocol/job.h"

namespace abebench::driver {

// A family of schemes shows a type of its own by another overload of show().
struct VectorLine {
  template <HasFields... Objects>
  VectorLine& add(const Objects&... objects) {
    const auto add_field = [&](const std::string& name, const auto& value) {
      if (!name.empty()) show(*this, name, value);
    };
    (for_each_field(objects, add_field), ...);
    return *this;
  }

  // What a value would add to the line.
  Json entries(const std::string& name, const auto& value) const {
    VectorLine alone{.ring = ring};
    show(alone, name, value);
    return std::move(alone.json);
  }

  // Each entry of the value goes at the end of the line's list of that name.
  void append(const std::string& name, const auto& value) {
    Json added = entries(name, value);
    for (auto& entry : added.items()) json[entry.key()].push_back(std::move(entry.value()));
  }

  Json json = Json::object();
  const Ring* ring = nullptr;  // Short polynomials are shown as elements of it.
};

inline void show(VectorLine& line, const std::string& name, const Poly& element) {
  line.json[name] = to_json(element);
}

inline void show(VectorLine& line, const std::string& name, const SmallPoly& element) {
  line.json[name] = to_json(line.ring->element(element));
}

inline void show(VectorLine& line, const std::string& name, const std::vector<bool>& bits) {
  line.json[name] = std::vector<int>(bits.begin(), bits.end());
}

template <size_t N>
void show(VectorLine& line, const std::string& name, const std::array<std::byte, N>& bytes) {
  line.json[name] = to_hex(bytes);
}

// A part of an object goes by the names of its own fields.
void show(VectorLine& line, const std::string&, const HasFields auto& part) { line.add(part); }

// So a list of parts becomes a list for each of their fields, and a map of parts a map for each.
template <class Value>
void show(VectorLine& line, const std::string& name, const std::vector<Value>& list) {
  VectorLine lists{.ring = line.ring};
  for (const Value& value : list) lists.append(name, value);
  for (auto& entry : lists.json.items()) line.json[entry.key()] = std::move(entry.value());
}

template <class Value, class Order>
void show(VectorLine& line, const std::string& name,
          const std::map<std::string, Value, Order>& values) {
  for (const auto& [key, value] : values) {
    Json added = line.entries(name, value);
    for (auto& entry : added.items()) line.json[entry.key()][key] = std::move(entry.value());
  }
}

}  // namespace abebench::driver
