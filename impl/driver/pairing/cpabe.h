// Checks and times for the ABE schemes on pairings. S is an AbeSubject.
#pragma once

#include "driver/pairing/abe_system.h"
#include "driver/pairing/primitives.h"

namespace abebench::driver {

// The subject for one of the types in schemes/abe.h.
template <class Abe>
struct AbeSubject : Subject, Abe {};

// An object's policy is no part of its fields: the first line has the matrix.
inline void show(VectorLine&, const std::string&, const policy::AccessStructure&) {}

template <class Value, size_t N>
  requires(!std::is_same_v<Value, std::byte>)
void show(VectorLine& line, const std::string& name, const std::array<Value, N>& values) {
  show(line, name, std::vector(values.begin(), values.end()));
}

inline void show(VectorLine& line, const std::string& name, fame_base::Uses uses) {
  line.json[name] = uses.count;
}

inline void show(VectorLine& line, const std::string& name, const fame_base::Copies& copies) {
  show(line, name, copies.triples);
}

Json matrix_to_json(const policy::AccessStructure& structure, pairing::Curve curve);

template <class S>
class CpabeBench {
 public:
  using Gt = pairing::Gt;
  using SecretKey = typename S::SecretKey;
  using Ciphertext = typename S::Ciphertext;

  explicit CpabeBench(Job& job)
      : job_(job),
        groups_(groups_for(job)),
        choices_(job),
        rng_(job.stream("measure")),
        structure_(S::access_structure(choices_.text)),
        authority_(abe::setup<S>(groups_, choices_, rng_)),
        system_(
            timed([&] { return AbeSystem<S>{structure_, authority_, {groups_, authority_.pub}}; })),
        secret_(timed([&, key = keygen(choices_.held)] { return prepare(key); })) {
    require(choices_.accepts(choices_.held), "the key does not satisfy the policy");
  }

  Json measure() {
    report_["precomputed"] = {{"ns", precomputed_ns_},
                              {"bytes", system_.pub.bytes() + secret_.bytes()}};
    const policy::Opening opening = structure_.open(groups_.curve(), choices_.held).value();
    report_["opening"] = {{"rows", opening.parts.size()}, {"delta", to_json(opening.delta)}};
    std::vector<Trial> trials;
    while (std::ssize(trials) < std::max<int64_t>(job_.trials, 2)) {
      const auto& [m, c] = trials.emplace_back(trial(choices_.held));
      report_.check("round_trip", S::decrypt(secret_, c) == m, "a satisfying key must decrypt");
    }
    if (job_.round == 0) {  // Every round would find the same.
      check_stored<S>(report_, groups_, "public_key", authority_.pub);
      check_stored<S>(report_, groups_, "master_key", authority_.master);
      check_stored<S>(report_, groups_, "secret_key", secret_.key);
      check_stored<S>(report_, groups_, "ciphertext", trials[0].c);
      report_counts<S>(report_, groups_, choices_, structure_, job_.stream("counts"));
    }
    check_access(trials[0], opening);
    time(trials);
    report_clock(report_);
    return report_.finish();
  }

 private:
  struct Trial {
    Gt m;
    Ciphertext c;
  };

  auto timed(auto make) {
    const Stopwatch watch;
    auto made = make();
    precomputed_ns_ += watch.ns();
    return made;
  }

  SecretKey keygen(const policy::Attributes& held) { return system_.keygen(held, rng_); }
  typename S::PreparedSecret prepare(const SecretKey& key,
                                     cpabe::Use use = cpabe::Use::often) const {
    return {groups_, key, use};
  }

  Trial trial(const policy::Attributes& attributes) {
    const Gt m = pow(S::some_element(authority_.pub), groups_.random(rng_));
    return {m, system_.encrypt(attributes, m, rng_)};
  }

  // Checks that attributes which lack one that the policy needs, alone or pooled, do not decrypt.
  void check_access(const Trial& t, const policy::Opening& opening) {
    const auto [almost, missing] = choices_.almost_satisfying(rng_);
    policy::Attributes both = almost;
    both.insert(missing);
    const policy::Opening whole = structure_.open(groups_.curve(), both).value();
    if constexpr (AbeSystem<S>::kIsKeyPolicy) {
      check_refusal(secret_, trial(almost), whole, missing);
      SecretKey pooled = secret_.key;
      const size_t row = opening.parts.back().row;
      pooled.rows[row] = keygen({}).rows[row];
      report_.check("pooled_keys", S::decrypt(prepare(pooled), t.c, opening) != t.m,
                    "a row of one user's key must be of no use in another's");
    } else {
      const SecretKey key = keygen(almost), other = keygen({missing});
      check_refusal(prepare(key), t, whole, missing);
      if (structure_.open(groups_.curve(), {missing})) return;
      SecretKey pooled = key, pooled_other = other;
      pooled.parts.insert(other.parts.begin(), other.parts.end());
      pooled_other.parts = pooled.parts;
      const auto opens = [&](const SecretKey& each) {
        return S::decrypt(prepare(each, cpabe::Use::once), t.c, whole) == t.m;
      };
      report_.check("pooled_keys", !opens(pooled) && !opens(pooled_other) && opens(keygen(both)),
                    "two users' keys together must not do what one key with their attributes does");
    }
  }

  void check_refusal(const typename S::PreparedSecret& key, const Trial& t, policy::Opening partial,
                     const std::string& missing) {
    report_.check("policy_test", !S::decrypt(key, t.c),
                  "a key that fails the policy must be refused");
    std::erase_if(partial.parts, [&](const auto& part) {
      return structure_.rows()[part.row].attribute == missing;
    });
    bool opened = S::decrypt(key, t.c, partial) == t.m;
    // No single row may hold the whole secret, unless its attribute satisfies the policy.
    if (!partial.parts.empty()) {
      for (const size_t row : {partial.parts.front().row, partial.parts.back().row})
        opened |= S::decrypt(key, t.c, policy::Opening{{{row, 1}}}) == t.m;
    }
    report_.check("unsatisfied_policy", !opened,
                  "without the software test, a key that fails the policy must not decrypt");
  }

  void time(const std::vector<Trial>& trials) {
    const double share_s = job_.budget_s / 5;
    const auto pick = [&](size_t i) -> const Trial& { return trials[i % trials.size()]; };
    const auto is_message = [&](size_t i, const std::optional<Gt>& m) { return m == pick(i).m; };
    report_.time(
        "setup", share_s, [&](size_t) { return abe::setup<S>(groups_, choices_, rng_); },
        [&](size_t, const auto& made) { return S::is_consistent(groups_, made); });
    report_.time(
        "keygen", share_s, [&](size_t) { return keygen(choices_.held); },
        [&](size_t i, const SecretKey& key) {
          return is_message(i, S::decrypt(prepare(key, cpabe::Use::once), pick(i).c));
        });
    report_.time(
        "encrypt", share_s,
        [&](size_t i) { return system_.encrypt(choices_.held, pick(i).m, rng_); },
        [&](size_t i, const Ciphertext& c) { return is_message(i, S::decrypt(secret_, c)); });
    report_.time(
        "decrypt", share_s, [&](size_t i) { return S::decrypt(secret_, pick(i).c); }, is_message);
    const Bytes key = serialise(groups_, secret_.key);
    report_.time(
        "decrypt_cold", share_s, [&](size_t i) { return serialise(groups_, pick(i).c); },
        [&](const Bytes& c) { return system_.decrypt_cold(key, c); }, is_message);
  }

  Job& job_;
  Report report_;
  double precomputed_ns_ = 0;
  const pairing::Groups& groups_;
  CpabeChoices choices_;
  Rng rng_;
  policy::AccessStructure structure_;
  typename S::Authority authority_;
  AbeSystem<S> system_;
  typename S::PreparedSecret secret_;
};

template <class S>
Json measure_cpabe(Job& job) {
  return CpabeBench<S>(job).measure();
}

}  // namespace abebench::driver
