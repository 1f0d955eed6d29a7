#include "abebench/schemes/fame_base.h"

namespace abebench::fame_base {
namespace {

// The inputs of six hashes. `number` is a column or a copy, counted from 0.
void add_inputs(std::vector<std::string>& inputs, HashKind kind, size_t number,
                std::string_view name = {}) {
  std::string rest;
  for (int shift = 24; shift >= 0; shift -= 8) rest += static_cast<char>((number + 1) >> shift);
  rest += name;
  for (const char t : {1, 2}) {
    for (const char l : {1, 2, 3}) inputs.push_back(hash_input(kind, std::string{l, t} + rest));
  }
}

// Adds base Y[0] + base^2 Y[1] + ..., by Horner's rule.
void add_run(Hashes& sum, int64_t base, std::span<const Hashes> Y) {
  for (size_t t = 0; t < 2; ++t) {
    for (size_t l = 0; l < 3; ++l) {
      G1 run = base * Y.back()[t][l];
      for (size_t j = Y.size() - 1; j-- > 0;) run = base * (run + Y[j][t][l]);
      sum[t][l] = sum[t][l] + run;
    }
  }
}

}  // namespace

PreparedPublic::PreparedPublic(const Groups& groups, const PublicKey& key)
    : groups(groups),
      uses(key.uses.count),
      P(fix(groups.p())),
      Q(fix(groups.q())),
      A{fix(key.A[0]), fix(key.A[1])},
      T{fix(key.T[0]), fix(key.T[1])} {}

AccessStructure access_structure(std::string policy) { return {std::move(policy), kAndGates}; }

Authority setup(const Groups& groups, size_t uses, Rng& rng) {
  if (uses < 1 || uses > kMostUses)
    throw InvalidArgument("an attribute may have from 1 to " + std::to_string(kMostUses) + " uses");
  const std::vector<Scalar> a = random_scalars(groups, 2, rng), b = random_scalars(groups, 2, rng),
                            d = random_scalars(groups, 3, rng);
  const std::vector<G2> A = groups.g2().combine({{a, std::vector(2, groups.q())}});
  const std::vector<G1> D = groups.g1().combine({{d, std::vector(3, groups.p())}});
  const Gt g = groups.pair(groups.p(), groups.q());
  return {{{uses}, {A[0], A[1]}, {pow(g, d[0] * a[0] + d[2]), pow(g, d[1] * a[1] + d[2])}},
          {{a[0], a[1]}, {b[0], b[1]}, {D[0], D[1], D[2]}}};
}

bool is_consistent(const Groups& groups, const Authority& authority) {
  const auto& [a, b, D] = authority.master;
  bool holds = true;
  for (size_t t = 0; t < 2; ++t) {
    holds &= a[t] * groups.q() == authority.pub.A[t] &&
             groups.pair(a[t] * D[t] + D[2], groups.q()) == authority.pub.T[t];
  }
  return holds;
}

std::vector<Hashes> Oracle::hash(const std::vector<std::string>& inputs) const {
  const std::vector<G1> points = pub_.groups.hash_to_curve(tag_, inputs);
  std::vector<Hashes> all(points.size() / 6);
  for (size_t i = 0; i < points.size(); ++i) all[i / 6][i / 3 % 2][i % 3] = points[i];
  return all;
}

std::vector<Hashes> Oracle::of_set(const Attributes& names) const {
  std::vector<std::string> inputs;
  for (const std::string& x : names) {
    for (size_t copy = 0; copy < pub_.uses; ++copy)
      add_inputs(inputs, HashKind::attribute, copy, x);
  }
  return hash(inputs);
}

std::vector<Hashes> Oracle::of_columns(size_t first, size_t end) const {
  std::vector<std::string> inputs;
  for (size_t j = first; j < end; ++j) add_inputs(inputs, HashKind::column, j);
  return hash(inputs);
}

std::vector<Hashes> Oracle::of_rows(const AccessStructure& structure, size_t first) const {
  std::vector<std::string> inputs;
  for (const auto [name, earlier] : structure.uses()) {
    const std::string& x = structure.policy().names[name];
    if (earlier >= pub_.uses) {
      throw InvalidArgument("the policy uses the attribute '" + x + "' more often than the " +
                            std::to_string(pub_.uses) + " that FAME was set up for");
    }
    add_inputs(inputs, HashKind::attribute, earlier, x);
  }
  std::vector<Hashes> rows = hash(inputs);
  const std::vector<Hashes> Y = of_columns(first, structure.columns());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const auto [column, length, base] : structure.rows()[i].runs) {
      if (column >= first) add_run(rows[i], base, std::span(Y).subspan(column - first, length));
    }
  }
  return rows;
}

KeyCoins::KeyCoins(const PreparedPublic& pub, const MasterKey& master, Rng& rng)
    : pub_(pub), over_a_{pub.groups.scalar(1) / master.a[0], pub.groups.scalar(1) / master.a[1]} {
  const std::vector<Scalar> r = random_scalars(pub.groups, 2, rng);
  beta_ = {master.b[0] * r[0], master.b[1] * r[1], r[0] + r[1]};
}

std::array<G2, 3> KeyCoins::R() const {
  const std::vector<G2> R = pub_.groups.g2().combine({{beta_, pub_.Q}});
  return {R[0], R[1], R[2]};
}

// Part t is (sigma P + the sum of beta_l X[t][l]) / a_t, and the third part is -sigma P.
std::vector<Triple> KeyCoins::triples(const std::vector<Hashes>& hashes, Rng& rng) const {
  std::vector<Column<kG1Width>> columns(3, {std::vector<Scalar>(), std::vector<G1>()});
  Column<kG1Width> blinding({}, pub_.P), third({}, pub_.P);
  for (const Hashes& X : hashes) {
    const Scalar sigma = pub_.groups.random(rng);
    third.k.push_back(-sigma);
    for (size_t t = 0; t < 2; ++t) {
      blinding.k.push_back(sigma * over_a_[t]);
      for (size_t l = 0; l < 3; ++l) {
        columns[l].k.push_back(beta_[l] * over_a_[t]);
        columns[l].points.push_back(X[t][l]);
      }
    }
  }
  columns.push_back(std::move(blinding));
  const std::vector<G1> parts = pub_.groups.g1().combine(columns);
  std::vector<Triple> all;
  for (const G1& last : pub_.groups.g1().combine({third}))
    all.push_back({parts[2 * all.size()], parts[2 * all.size() + 1], last});
  return all;
}

CiphertextCoins::CiphertextCoins(const PreparedPublic& pub, Rng& rng)
    : pub_(pub), s_(random_scalars(pub.groups, 2, rng)) {}

std::array<G2, 3> CiphertextCoins::E() const {
  std::array E = {s_[0] * pub_.A[0], s_[1] * pub_.A[1], (s_[0] + s_[1]) * pub_.Q};
  pub_.groups.g2().normalise(std::array{&E[0], &E[1], &E[2]});
  return E;
}

Gt CiphertextCoins::mask() const { return pow(pub_.T[0], s_[0]) * pow(pub_.T[1], s_[1]); }

// Part l is s_1 X[1][l] + s_2 X[2][l].
std::vector<Triple> CiphertextCoins::triples(const std::vector<Hashes>& hashes) const {
  std::vector<G1> points[2];
  for (const Hashes& X : hashes) {
    for (size_t t = 0; t < 2; ++t) points[t].insert(points[t].end(), X[t].begin(), X[t].end());
  }
  const std::vector<G1> parts = pub_.groups.g1().combine({{s_[0], points[0]}, {s_[1], points[1]}});
  std::vector<Triple> all(hashes.size());
  for (size_t i = 0; i < parts.size(); ++i) all[i / 3][i % 3] = parts[i];
  return all;
}

ByAttribute<Copies> by_attribute(const Attributes& names, std::span<const Triple> triples) {
  std::vector<Copies> copies(names.size());
  for (size_t i = 0; i < triples.size(); ++i)
    copies[i / (triples.size() / names.size())].triples.push_back(triples[i]);
  return by_name(names, std::move(copies));
}

const Triple& copy_for(const ByAttribute<Copies>& set, const AccessStructure& structure,
                       size_t row) {
  const std::string& x = structure.rows().at(row).attribute;
  const std::vector<Triple>& copies = value_for(set, x).triples;
  const size_t use = structure.uses()[row].earlier;
  if (use >= copies.size())
    throw InvalidArgument("the attribute '" + x + "' has too few copies for this policy");
  return copies[use];
}

void add_master(const Groups& groups, const MasterKey& master, std::span<Triple* const> triples) {
  Normaliser points;
  for (Triple* triple : triples) {
    for (size_t l = 0; l < 3; ++l) points.add((*triple)[l] = (*triple)[l] + master.D[l]);
  }
  points.run(groups);
}

Gt find_mask(const Groups& groups, const Triple& K, std::span<const Pairable> R, const Triple& C,
             const std::array<G2, 3>& E, int64_t delta) {
  std::vector<Term> terms;
  for (size_t l = 0; l < 3; ++l) terms.insert(terms.end(), {{K[l], &E[l]}, R[l].with(-C[l])});
  return root_of_product(groups, terms, delta);
}

}  // namespace abebench::fame_base
