// Checks, times and vectors for the CP-ABE schemes on pairings. S is a subject, such as the one in
// waters.h.
#pragma once

#include "abebench/schemes/cpabe.h"
#include "driver/checks.h"
#include "driver/pairing/primitives.h"

namespace abebench::driver {

// From `policy` and `key`, or else an AND of `attributes` names.
struct CpabeChoices {
  explicit CpabeChoices(Job& job);

  bool accepts(const policy::Attributes& attributes) const;
  // A random set that fails the policy, perhaps empty, and a name with which it would not.
  std::pair<policy::Attributes, std::string> almost_satisfying(Rng& rng) const;

  std::string text;
  policy::Policy policy;
  policy::Attributes held, universe;
};

// A ciphertext's policy is no part of its line: the first line has the matrix.
inline void show(VectorLine&, const std::string&, const policy::AccessStructure&) {}

Json matrix_to_json(const policy::AccessStructure& structure, pairing::Curve curve);

template <class S>
class CpabeBench {
 public:
  using Gt = pairing::Gt;
  using SecretKey = typename S::SecretKey;
  using Ciphertext = typename S::Ciphertext;

  CpabeBench(Job& job, const char* purpose)
      : job_(job),
        groups_(groups_for(job)),
        choices_(job),
        rng_(job.stream(purpose)),
        structure_(S::access_structure(choices_.text)),
        authority_(S::setup(groups_, choices_.universe, rng_)),
        pub_(timed([&] { return typename S::PreparedPublic(groups_, authority_.pub); })),
        secret_(timed([&, key = keygen(choices_.held)] { return prepare(key); })) {
    require(choices_.accepts(choices_.held), "the key does not satisfy the policy");
  }

  Json measure() {
    report_["precomputed"] = {{"ns", precomputed_ns_}, {"bytes", pub_.bytes() + secret_.bytes()}};
    const policy::Opening opening = structure_.open(groups_.curve(), choices_.held).value();
    report_["opening"] = {{"rows", opening.parts.size()}, {"delta", to_json(opening.delta)}};
    std::vector<Trial> trials;
    while (std::ssize(trials) < std::max<int64_t>(job_.trials, 2)) {
      const auto& [m, c] = trials.emplace_back(trial());
      report_.check("round_trip", S::decrypt(secret_, c) == m, "a satisfying key must decrypt");
    }
    if (job_.round == 0) {  // Every round would find the same.
      check_stored<S>(report_, groups_, "public_key", authority_.pub);
      check_stored<S>(report_, groups_, "master_key", authority_.master);
      check_stored<S>(report_, groups_, "secret_key", secret_.key);
      check_stored<S>(report_, groups_, "ciphertext", trials[0].c);
    }
    check_access(trials[0]);
    time(trials);
    report_clock(report_);
    return report_.finish();
  }

  void vectors(const Emit& emit) {
    Json keys = VectorLine().add(authority_.pub, authority_.master, secret_.key).json;
    keys.update(
        {{"params", job_.params()}, {"P", to_json(groups_.p())}, {"Q", to_json(groups_.q())}});
    keys.update(matrix_to_json(structure_, groups_.curve()));
    emit(keys);
    for (int64_t i = 0; i < job_.count; ++i) {
      const auto [m, c] = trial();
      emit(VectorLine{{{"m", to_json(m)}}}.add(c).json);
    }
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

  SecretKey keygen(const policy::Attributes& held) {
    return S::keygen(pub_, authority_.master, held, rng_);
  }
  typename S::PreparedSecret prepare(const SecretKey& key) const { return {groups_, key}; }

  Trial trial() {
    const Gt m = pow(pub_.Y, groups_.random(rng_));
    return {m, S::encrypt(pub_, structure_, m, rng_)};
  }

  // The key `almost` lacks one attribute, which another user has.
  void check_access(const Trial& t) {
    const auto [held, missing] = choices_.almost_satisfying(rng_);
    const SecretKey almost = keygen(held), other = keygen({missing});
    const auto prepared = prepare(almost);
    report_.check("policy_test", !S::decrypt(prepared, t.c),
                  "a key that fails the policy must be refused");

    policy::Attributes both = held;
    both.insert(missing);
    const policy::Opening whole = structure_.open(groups_.curve(), both).value();
    policy::Opening own = whole;
    std::erase_if(own.parts, [&](const auto& part) {
      return structure_.rows()[part.row].attribute == missing;
    });
    bool opened = S::decrypt(prepared, t.c, own) == t.m;
    // No single row may hold the whole secret, unless its attribute satisfies the policy.
    if (!own.parts.empty()) {
      opened |= S::decrypt(prepared, t.c, {{{own.parts.front().row, 1}}}) == t.m;
      opened |= S::decrypt(prepared, t.c, {{{own.parts.back().row, 1}}}) == t.m;
    }
    report_.check("unsatisfied_policy", !opened,
                  "without the software test, a key that fails the policy must not decrypt");
    if (structure_.open(groups_.curve(), {missing})) return;

    SecretKey pooled = almost, pooled_other = other;
    pooled.parts.insert(other.parts.begin(), other.parts.end());
    pooled_other.parts = pooled.parts;
    report_.check("pooled_keys",
                  S::decrypt(prepare(pooled), t.c, whole) != t.m &&
                      S::decrypt(prepare(pooled_other), t.c, whole) != t.m &&
                      S::decrypt(prepare(keygen(both)), t.c, whole) == t.m,
                  "two users' keys together must not do what one key with their attributes does");
  }

  void time(const std::vector<Trial>& trials) {
    const double share_s = job_.budget_s / 4;
    const auto pick = [&](size_t i) -> const Trial& { return trials[i % trials.size()]; };
    report_.time(
        "setup", share_s, [&](size_t) { return S::setup(groups_, choices_.universe, rng_); },
        [&](size_t, const auto& made) { return S::is_consistent(groups_, made); });
    report_.time(
        "keygen", share_s, [&](size_t) { return keygen(choices_.held); },
        [&](size_t i, const SecretKey& key) {
          return S::decrypt(prepare(key), pick(i).c) == pick(i).m;
        });
    report_.time(
        "encrypt", share_s, [&](size_t i) { return S::encrypt(pub_, structure_, pick(i).m, rng_); },
        [&](size_t i, const Ciphertext& c) { return S::decrypt(secret_, c) == pick(i).m; });
    report_.time(
        "decrypt", share_s, [&](size_t i) { return S::decrypt(secret_, pick(i).c); },
        [&](size_t i, const std::optional<Gt>& m) { return m == pick(i).m; });
  }

  Job& job_;
  Report report_;
  double precomputed_ns_ = 0;
  const pairing::Groups& groups_;
  CpabeChoices choices_;
  Rng rng_;
  policy::AccessStructure structure_;
  typename S::Authority authority_;
  typename S::PreparedPublic pub_;
  typename S::PreparedSecret secret_;
};

template <class S>
Json measure_cpabe(Job& job) {
  return CpabeBench<S>(job, "measure").measure();
}

template <class S>
void cpabe_vectors(Job& job, const Emit& emit) {
  CpabeBench<S>(job, "vectors").vectors(emit);
}

}  // namespace abebench::driver
