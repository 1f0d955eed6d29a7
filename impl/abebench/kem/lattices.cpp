#include "abebench/kem/lattices.h"

#include "abebench/sampling/uniform.h"

namespace abebench::kem {
namespace {

// One byte for each value, modulo 256.
Bytes one_byte_each(const auto& values) {
  Bytes bytes;
  for (const auto value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

}  // namespace

OnLattices::OnLattices(const TrapdoorParams& params, Notion notion)
    : base_(params), notion_(notion) {
  require(notion == Notion::cpa || params.sigma() <= Gaussian::kWidestTable,
          "security against chosen ciphertexts needs a sigma of at most 17");
}

Message OnLattices::random_plaintext(Rng& rng) const {
  return sample_below(base_.ring().n(), 2, rng);
}

// Notion::cca packs the bits, lowest first. Notion::cpa gives each four bytes.
Bytes OnLattices::encode(const Message& mu) const {
  Bytes bytes(notion_ == Notion::cca ? mu.size() / 8 : mu.size() * 4);
  if (notion_ == Notion::cpa) {
    for (size_t i = 0; i < mu.size(); ++i) bytes[4 * i] = std::byte(mu[i]);
    return bytes;
  }
  for (size_t i = 0; i < bytes.size(); ++i) {
    int64_t bits = 0;
    for (size_t j = 0; j < 8; ++j) bits |= mu[8 * i + j] << j;
    bytes[i] = std::byte(bits);
  }
  return bytes;
}

Poly OnLattices::draw_secret(Rng& rng) const {
  const Ring& ring = base_.ring();
  return notion_ == Notion::cca ? sample_scaled(ring, rng) : sample_uniform(ring, rng);
}

std::pair<Ibe::PublicKey, Ibe::MasterKey> Ibe::setup(const Params& params, Notion, Rng& rng) {
  MasterKey master = ibe::setup(params, rng);
  PublicKey pub = master.public_key();
  return {std::move(pub), std::move(master)};
}

Ibe::Ibe(const Params& params, PublicKey pub, Notion notion)
    : OnLattices(params, notion), params_(params), pub_(std::move(pub)) {}

Ibe::Issuer Ibe::admit(MasterKey master) const {
  require(master.trapdoor.A() == pub_.A, kOtherAuthority);
  Writer out(params_.ring());
  master.trapdoor.write(params_, out);
  return {std::move(master), hash("abebench ibe seed", out.bytes())};
}

Ibe::SecretKey Ibe::keygen(const Issuer& issuer, const KeyLabel& label, Rng&) const {
  const auto& [trapdoor, issued] = issuer.master;
  const Ring& ring = params_.ring();
  if (const auto found = issued.find(label.id); found != issued.end())
    return {ring.elements(found->second)};
  Rng coins(hash_parts("abebench ibe key", {issuer.seed, encode_label(label)}));
  Perturbation p = trapdoor.perturb(params_, coins);
  return {ring.elements(
      trapdoor.preimage(params_, ibe::target(params_, label.id), std::move(p), coins))};
}

Ibe::PreparedSecret Ibe::prepare(SecretKey key, KeyLabel label) const {
  label.target = ibe::target(params_, label.id);
  return {std::move(key), std::move(label)};
}

Ibe::Ciphertext Ibe::encrypt(const Label& label, const Message& mu, Rng& rng) const {
  const Poly s = draw_secret(rng);
  if (label.target) return ibe::encrypt_with(params_, pub_, *label.target, mu, s, rng);
  return ibe::encrypt_with(params_, pub_, ibe::target(params_, label.id), mu, s, rng);
}

std::optional<Message> Ibe::decrypt(const PreparedSecret& key, const Ciphertext& c) const {
  return ibe::decrypt(key.key, c);
}

Bytes Ibe::encode_label(const Label& label) { return one_byte_each(label.id); }

std::pair<LatticeCpabe::PublicKey, LatticeCpabe::MasterKey> LatticeCpabe::setup(
    const Params& params, Notion, Rng& rng) {
  auto made = lattice_cpabe::setup(params, rng);
  return {std::move(made.pub), std::move(made.master)};
}

LatticeCpabe::LatticeCpabe(const Params& params, PublicKey pub, Notion notion)
    : OnLattices(params, notion), params_(params), pub_(std::move(pub)) {}

LatticeCpabe::Issuer LatticeCpabe::admit(MasterKey master) const {
  require(master.trapdoor.A() == pub_.A, kOtherAuthority);
  return {std::move(master)};
}

LatticeCpabe::SecretKey LatticeCpabe::keygen(const Issuer& issuer, const KeyLabel& Y,
                                             Rng& rng) const {
  return lattice_cpabe::keygen(params_, issuer.master, pub_, Y, rng);
}

LatticeCpabe::Ciphertext LatticeCpabe::encrypt(const Label& W, const Message& mu, Rng& rng) const {
  return lattice_cpabe::encrypt_with(params_, pub_, W, mu, draw_secret(rng), rng);
}

std::optional<Message> LatticeCpabe::decrypt(const PreparedSecret& key, const Ciphertext& c) const {
  return lattice_cpabe::decrypt(key, c);
}

Bytes LatticeCpabe::encode_label(const Label& W) { return one_byte_each(W); }

void WholeRows::write(const kpabe::Params& params, Writer& out,
                      const std::vector<SharedRow>& rows) {
  require(rows.size() == params.attributes() + 1, "there must be one row more than attributes");
  for (const SharedRow& row : rows) kpabe::write_plain_row(params, *row, out);
}

std::vector<SharedRow> WholeRows::read(const kpabe::Params& params, Reader& in) {
  std::vector<SharedRow> rows;
  while (rows.size() <= params.attributes()) rows.push_back(kpabe::read_plain_row(params, in));
  return rows;
}

std::pair<Kpabe::PublicKey, Kpabe::MasterKey> Kpabe::setup(const Params& params, Notion, Rng& rng) {
  auto made = kpabe::setup(params, rng);
  return {std::move(made.pub), std::move(made.master)};
}

Kpabe::Kpabe(const Params& params, PublicKey pub, Notion notion, RowMachine& machine,
             size_t threads)
    : OnLattices(params, notion),
      params_(params),
      pub_(std::move(pub)),
      machine_(machine),
      threads_(threads) {}

Kpabe::Issuer Kpabe::admit(MasterKey master) const {
  require(master.trapdoor.A() == pub_.A, kOtherAuthority);
  return {std::move(master)};
}

Kpabe::SecretKey Kpabe::keygen(const Issuer& issuer, const KeyLabel& f, Rng& rng) const {
  return kpabe::keygen(context(), issuer.master, eval_pk(context(), f), rng);
}

Kpabe::Ciphertext Kpabe::encrypt(const Label& x, const Message& mu, Rng& rng) const {
  kpabe::MemoryRows C;
  Ciphertext c{kpabe::encrypt(context(), x, mu, C, kpabe::Coins(draw_secret(rng), rng), rng), {}};
  while (c.rows.size() <= x.size()) c.rows.push_back(C.get(c.rows.size()));
  return c;
}

std::optional<Message> Kpabe::decrypt(const PreparedSecret& key, const Ciphertext& c) const {
  if (key.f.evaluate(c.head.x).back()) return std::nullopt;
  kpabe::MemoryRows C;
  for (size_t i = 0; i < c.rows.size(); ++i) C.put(i, c.rows[i]);
  return kpabe::decrypt(key.key, key.f, c.head, eval_changing(context(), key.f, c.head.x, C).C_f);
}

Bytes Kpabe::encode_label(const Label& x) { return one_byte_each(x); }

}  // namespace abebench::kem
