#include "abebench/kem/pairings.h"

namespace abebench::kem {
namespace {

using namespace pairing;

// Its elements are those of the groups that it stands for.
class TaggedGroups final : public Groups {
 public:
  TaggedGroups(const Groups& real, std::string suffix) : real_(real), suffix_(std::move(suffix)) {}

  G1 hash_to_g1(std::string_view tag, std::string_view message) const override {
    return real_.hash_to_g1(suffixed(tag), message);
  }
  std::vector<G1> hash_to_curve(std::string_view tag,
                                std::span<const std::string> messages) const override {
    return real_.hash_to_curve(suffixed(tag), messages);
  }
  G2 hash_to_twist(std::string_view tag, std::string_view message) const override {
    return real_.hash_to_twist(suffixed(tag), message);
  }
  Scalar hash_to_scalar(std::string_view tag, std::string_view message) const override {
    return real_.hash_to_scalar(suffixed(tag), message);
  }

  Curve curve() const override { return real_.curve(); }
  Backend backend() const override { return real_.backend(); }
  const Group<kG1Width>& g1() const override { return real_.g1(); }
  const Group<kG2Width>& g2() const override { return real_.g2(); }
  const Group<kGtWidth>& gt() const override { return real_.gt(); }
  const G1& p() const override { return real_.p(); }
  const G2& q() const override { return real_.q(); }
  Lines lines(const G2& q) const override { return real_.lines(q); }
  Unreduced miller_loop(std::span<const Term> terms) const override {
    return real_.miller_loop(terms);
  }
  Gt final_exponentiation(const Unreduced& f) const override {
    return real_.final_exponentiation(f);
  }
  void apply(FieldOperation operation, std::span<const Storage<2>> a, std::span<const Storage<2>> b,
             std::span<Storage<2>> out) const override {
    real_.apply(operation, a, b, out);
  }

 private:
  std::string suffixed(std::string_view tag) const { return std::string(tag) + suffix_; }

  const Groups& real_;
  std::string suffix_;
};

}  // namespace

std::shared_ptr<const Groups> with_tags(const Groups& groups, Notion notion) {
  const std::string suffix = " cca " + std::string(name_of(groups.curve()));
  return std::make_shared<TaggedGroups>(groups, notion == Notion::cca ? suffix : "");
}

}  // namespace abebench::kem
