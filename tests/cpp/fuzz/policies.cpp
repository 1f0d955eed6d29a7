// Policies and lists of attributes. A parser throws InvalidArgument, or gives what means the same
// as a formula, a circuit and a matrix.
#include "abebench/policy/circuit.h"
#include "abebench/policy/sharing.h"
#include "fuzz.h"

namespace abebench::fuzz {
namespace {

using namespace policy;

// Nothing if the input is refused.
auto unless_refused(auto make) -> std::optional<decltype(make())> try {
  return make();
} catch (const InvalidArgument&) {
  return std::nullopt;
}

void try_policy(const std::string& text) {
  unless_refused([&] { return parse_stored(text); });
  const auto policy = unless_refused([&] { return parse(text); });
  if (!policy) return;
  const Digest dice = hash("held", text);
  std::vector<bool> values;
  Attributes held;
  for (const std::string& name : policy->names) {
    values.push_back(int(dice[values.size() % dice.size()]) % 2);
    if (values.back()) held.insert(name);
  }
  const bool accepts = policy->accepts(values);
  if (const auto circuit = unless_refused([&] { return Circuit::compile(*policy); }))
    expect(circuit->evaluate(values).back() != accepts, "a circuit gives 0 where it accepts");

  using enum AccessStructure::AndGates;
  for (const auto gates : {polynomial, sum}) {
    const auto structure = unless_refused([&] { return AccessStructure(text, gates); });
    if (!structure) return;
    expect(structure->open(pairing::Curve::bn254, held).has_value() == accepts,
           "a matrix opens where its formula accepts");
    expect(AccessStructure::from_stored(structure->text(), gates).policy().names == policy->names,
           "a stored policy has the names that were typed");
  }
}

void try_attributes(const std::string& text) {
  if (const auto held = unless_refused([&] { return parse_attribute_list(text); }))
    expect(parse_attributes(spell_attributes(*held)) == *held, "attributes read back as spelt");
}

}  // namespace

void set_up() {
  for (const std::string_view text :
       {"a and (b or c)", "2 of (a, b and c, 1 of (d, e))", "not a xor (b & !c | d)",
        "level >= 5 and age < 18#8", "n != 7 or n = 3#64 or n <= 18446744073709551615",
        "\"two words\" OR señor\u00a0and \u0430b", "staff, level = 5, \"a b\", age = 17#8"}) {
    add_seed(std::as_bytes(std::span(text)));
  }
}

void try_input(Bytes input) {
  const std::string text(reinterpret_cast<const char*>(input.data()), input.size());
  try_policy(text);
  try_attributes(text);
}

}  // namespace abebench::fuzz
