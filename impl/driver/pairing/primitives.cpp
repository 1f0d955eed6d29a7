#include "driver/pairing/primitives.h"

#include "abebench/core/error.h"
#include "abebench/pairing/counts.h"
#include "driver/pairing/field_model.h"
#include "driver/timing/clock.h"

namespace abebench::driver {
namespace {

using namespace pairing;

constexpr const char* kHashDomain = "abebench pairing";
constexpr size_t kOperations = 27, kFieldBatch = 64, kSumTerms = 128;

int64_t random_short(Rng& rng) {
  uint64_t bits;
  rng.fill(std::as_writable_bytes(std::span(&bits, 1)));
  return bits >> 1 | uint64_t{1} << 62;
}

// Random elements, with e = e(p, q) found by another route: all three are multiples of generators.
struct Operands {
  Scalar a, b, k;
  int64_t k_short;
  G1 p;
  G2 q;
  Gt e;
};

class PairingBench {
 public:
  PairingBench(Job& job, const Groups& groups)
      : groups_(groups),
        rng_(job.stream("measure")),
        share_s_(job.budget_s / kOperations),
        e_(groups.pair(groups.p(), groups.q())) {
    const Stopwatch watch;
    combs_ = {fix(groups.p()), fix(groups.q()), fix(e_)};
    const auto& [P, Q, E] = combs_;
    report_["precomputed"] = {{"ns", watch.ns()}, {"bytes", P->bytes() + Q->bytes() + E->bytes()}};
    while (inputs_.size() < (job.budget_s > 0 ? 16u : 2u)) {
      const Scalar a = groups.random(rng_), b = groups.random(rng_), k = groups.random(rng_);
      Operands in{a, b, k, random_short(rng_), a * P, b * Q, pow(E, a * b)};
      groups.g1().normalise(std::array{&in.p});
      groups.g2().normalise(std::array{&in.q});
      inputs_.push_back(in);
    }
  }

  Json run() {
    const Operands& in = inputs_[0];
    report_.check("non_degenerate", e_ != groups_.gt().identity(), "e(P, Q) must not be 1");
    report_.check("bilinear", groups_.pair(in.p, in.q) == in.e, "e(aP, bQ) must be e(P, Q)^(ab)");
    check_encoding("g1", in.p);
    check_encoding("g2", in.q);
    check_encoding("gt", in.e);
    time_pairings();
    const auto& [P, Q, E] = combs_;
    time_multiples("g1_mul", groups_.p(), *P, &Operands::p, [](const Operands& x) { return x.a; });
    time_multiples("g2_mul", groups_.q(), *Q, &Operands::q, [](const Operands& x) { return x.b; });
    time_multiples("gt_exp", e_, *E, &Operands::e, [](const Operands& x) { return x.a * x.b; });
    time_sum(*P);
    time_hash();
    time_field();
    report_["counts"] = count_operations(groups_.curve());
    report_clock(report_);
    return report_.finish();
  }

 private:
  template <size_t K>
  void check_encoding(const char* name, const Element<K>& a) {
    Bytes bytes = a.group->encode(a);
    report_["sizes"][name] = bytes.size();
    bool right = a.group->decode(bytes) == a;
    try {
      bytes.back() ^= std::byte{1};
      right &= a.group->decode(bytes) != a;
    } catch (const FormatError&) {
    }
    report_.check("serialisation", right,
                  "elements must read back equal, and not with a bit flipped");
  }

  // run(i) and expected(i) are for the i-th input. The latter is worked out once for each.
  template <class Run, class Expected>
  void time(const std::string& op, Run run, Expected expected, auto finish) {
    std::vector<decltype(expected(0))> known;
    report_.time(
        op, share_s_, [&](size_t i) { return run(i % inputs_.size()); },
        [&](size_t i, const auto& output) {
          if (i < inputs_.size()) known.push_back(expected(i));
          return finish(output) == known[i % inputs_.size()];
        });
  }
  void time(const std::string& op, auto run, auto expected) {
    time(op, run, expected, std::identity());
  }

  void time_pairings() {
    const auto e = [&](size_t i) { return inputs_[i].e; };
    const auto loop = [&](size_t i) {
      return groups_.miller_loop(std::array{Term{inputs_[i].p, &inputs_[i].q}});
    };
    const auto finish = [&](const Unreduced& f) { return groups_.final_exponentiation(f); };
    std::vector<Unreduced> loops;
    std::vector<Lines> lines;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      loops.push_back(loop(i));
      lines.push_back(groups_.lines(inputs_[i].q));
    }
    time("pairing", [&](size_t i) { return groups_.pair(inputs_[i].p, inputs_[i].q); }, e);
    time("miller_loop", loop, e, finish);
    time("final_exp", [&](size_t i) { return finish(loops[i]); }, e);
    time(
        "pairing_fixed",
        [&](size_t i) { return groups_.pair(std::array{Term{inputs_[i].p, &lines[i]}}); }, e);

    const auto eight = [&](size_t i, auto visit) {
      for (size_t j = 0; j < 8; ++j) visit(inputs_[(i + j) % inputs_.size()]);
    };
    time(
        "pairing_product8",
        [&](size_t i) {
          std::vector<Term> terms;
          eight(i, [&](const Operands& in) { terms.push_back({in.p, &in.q}); });
          return groups_.pair(terms);
        },
        [&](size_t i) {
          Gt product = groups_.gt().identity();
          eight(i, [&](const Operands& in) { product = product * in.e; });
          return product;
        });
  }

  // Each method is checked by another. `log` gives an input's logarithm to the generator.
  template <size_t K>
  void time_multiples(const std::string& op, const Element<K>& generator, const Comb<K>& comb,
                      Element<K> Operands::* base, Scalar (*log)(const Operands&)) {
    const Group<K>& group = *generator.group;
    time(
        op, [&](size_t i) { return group.multiply(inputs_[i].*base, inputs_[i].k); },
        [&](size_t i) { return comb.multiply(log(inputs_[i]) * inputs_[i].k); });
    time(
        op + "_fixed", [&](size_t i) { return comb.multiply(inputs_[i].k); },
        [&](size_t i) { return group.multiply(generator, inputs_[i].k); });
    time(
        op + "_split",
        [&](size_t i) { return group.multiply_public(inputs_[i].*base, inputs_[i].k); },
        [&](size_t i) { return comb.multiply(log(inputs_[i]) * inputs_[i].k); });
    time(
        op + "_short",
        [&](size_t i) { return group.multiply(inputs_[i].*base, inputs_[i].k_short); },
        [&](size_t i) {
          return comb.multiply(log(inputs_[i]) * groups_.scalar(inputs_[i].k_short));
        });
    const Fixed<K> of_paper = group.fix_public(generator);
    time(
        op + "_comb", [&](size_t i) { return of_paper->multiply(inputs_[i].k); },
        [&](size_t i) { return group.multiply(generator, inputs_[i].k); });
  }

  // Every input has the same points, and scalars that are a multiple of the first input's.
  void time_sum(const Comb<kG1Width>& comb) {
    std::vector<Scalar> logs;
    std::vector<std::vector<Scalar>> k(inputs_.size());
    Scalar total = groups_.scalar(0);
    while (logs.size() < kSumTerms) {
      const Scalar first = groups_.random(rng_);
      total = total + first * logs.emplace_back(groups_.random(rng_));
      for (size_t i = 0; i < k.size(); ++i) k[i].push_back(first * inputs_[i].k);
    }
    const std::vector<G1> points = groups_.g1().combine({{logs, std::get<0>(combs_)}});
    time(
        "g1_sum128", [&](size_t i) { return groups_.g1().sum_public(k[i], points); },
        [&](size_t i) { return comb.multiply(total * inputs_[i].k); });
  }

  // Decoding refuses a point outside G1.
  void time_hash() {
    const auto is_member = [&](size_t, const G1& p) {
      try {
        return groups_.g1().decode(groups_.g1().encode(p)) == p;
      } catch (const FormatError&) {
        return false;
      }
    };
    report_.time(
        "hash_to_g1", share_s_,
        [&](size_t i) { return groups_.hash_to_g1(kHashDomain, std::to_string(i)); }, is_member);
    report_.time(
        "hash_to_curve", share_s_,
        [&](size_t i) {
          return groups_.hash_to_curve(kHashDomain, std::array{std::to_string(i)})[0];
        },
        is_member);
  }

  void time_field() {
    const FieldModel model(groups_.curve());
    std::vector<Storage<2>> a, b;
    while (a.size() < kFieldBatch) {
      a.push_back(model.random(rng_));
      b.push_back(model.random(rng_));
    }
    using enum FieldOperation;
    for (const auto& [op, operation] : {std::pair{"fp2_add", add},
                                        {"fp2_mul", multiply},
                                        {"fp2_sqr", square},
                                        {"fp2_inv", invert}}) {
      const size_t size = operation == invert ? kFieldBatch / 4 : kFieldBatch,
                   repeats = operation == invert ? 1 : 8;
      std::vector<Storage<2>> expected;
      for (size_t i = 0; i < size; ++i) expected.push_back(model.apply(operation, a[i], b[i]));
      report_.time_batches(op, share_s_, [&] {
        std::vector<Storage<2>> out(size);
        const Stopwatch watch;
        for (size_t i = 0; i < repeats; ++i)
          groups_.apply(operation, std::span(a).first(size), std::span(b).first(size), out);
        return Report::Batch{watch.ns(), size * repeats, out == expected};
      });
    }
  }

  const Groups& groups_;
  Report report_;
  Rng rng_;
  double share_s_;
  Gt e_;
  std::tuple<FixedG1, FixedG2, FixedGt> combs_;
  std::vector<Operands> inputs_;
};

template <size_t K>
Json coordinates(const Element<K>& a) {
  Json list = Json::array();
  for (const BigInt& c : a.group->coordinates(a)) list.push_back(driver::to_json(c));
  return list;
}

}  // namespace

const Groups& groups_for(Job& job) {
  if (!job.backend_given) job.backend = Groups::backends().back();
  return Groups::of(parse_curve(job.text("curve")), job.backend);
}

Json to_json(const G1& p) { return coordinates(p); }
Json to_json(const Gt& g) { return coordinates(g); }
Json to_json(const Scalar& k) { return to_json(to_bigint(k.integer())); }

Json to_json(const G2& q) {
  const Json c = coordinates(q);
  return Json::array({Json::array({c[0], c[1]}), Json::array({c[2], c[3]})});
}

Json measure_pairing_with(Job& job, const Groups& groups) {
  return PairingBench(job, groups).run();
}

void pairing_vectors(Job& job, const Emit& emit) {
  const Groups& groups = groups_for(job);
  Rng rng = job.stream("vectors");
  emit({{"params", job.params()}, {"G1", to_json(groups.p())}, {"G2", to_json(groups.q())}});
  for (int64_t trial = 0; trial < job.count; ++trial) {
    const G1 p = groups.random(rng) * groups.p();
    const G2 q = groups.random(rng) * groups.q();
    const Gt e = groups.pair(p, q);
    const Scalar k = groups.random(rng);
    const std::string message = to_hex(k.encode());
    const auto hex = [](const auto& a) { return to_hex(a.group->encode(a)); };
    emit({{"P", to_json(p)},
          {"Q", to_json(q)},
          {"e", to_json(e)},
          {"k", to_json(k)},
          {"kP", to_json(k * p)},
          {"kQ", to_json(k * q)},
          {"e_k", to_json(pow(e, k))},
          {"bytes", {hex(p), hex(q), hex(e)}},
          {"message", message},
          {"hash", to_json(groups.hash_to_g1(kHashDomain, message))}});
  }
}

Scheme pairing_tasks() { return {measure_pairing<Pairing>, pairing_vectors}; }

}  // namespace abebench::driver
