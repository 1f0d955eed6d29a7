// Keys, ciphertexts and signatures. A reader throws FormatError, or gives an object that is stored
// as the very same bytes: a second spelling would let anyone alter a ciphertext unnoticed.
#include "abebench/schemes/bv_capsules.h"
#include "abebench/schemes/bv_pre.h"
#include "abebench/schemes/gpv.h"
#include "abebench/schemes/ibe.h"
#include "abebench/schemes/kpabe.h"
#include "abebench/schemes/lattice_cpabe.h"
#include "abebench/schemes/ntru_pre.h"
#include "fuzz.h"
#include "tools/keys.h"

namespace abebench::fuzz {
namespace {

struct Format {
  Bytes start;  // All of a frame that comes before its contents.
  std::function<Bytes(View)> rewrite;
  bool has_seed = false;
};

std::vector<Format> all_formats;

void add_format(std::string_view kind, std::string_view params, auto rewrite) {
  Bytes start = wrap(kind, params, {});
  start.resize(start.size() - kChecksumBytes);
  all_formats.push_back({start, rewrite});
}

template <class... Objects>
void add_formats(const auto& params, std::string_view description) {
  (add_format(kFieldsOf<Objects>.kind, description,
              [&](View bytes) { return serialise(params, deserialise<Objects>(params, bytes)); }),
   ...);
}

template <class... Objects>
void add_lattice(const auto& params) {
  add_formats<Objects...>(params, params.description());
}

template <class... Schemes>
void add_pairings(pairing::Curve curve) {
  (add_formats<decltype(Schemes::Authority::pub), decltype(Schemes::Authority::master),
               typename Schemes::SecretKey, typename Schemes::Ciphertext>(
       pairing::Groups::of(curve), name_of(curve)),
   ...);
}

template <class Object>
void add_toolkit(std::string_view kind) {
  add_format(kind, "cpabe", [](View bytes) { return encode(tools::decode<Object>(bytes)); });
}

// Seeds the fuzzer with this object, if it is of a format here.
void offer(View bytes) {
  for (Format& format : all_formats) {
    if (starts_with(bytes, format.start)) format.has_seed = format.rewrite(bytes).size() > 0;
  }
  if (std::ranges::any_of(all_formats, [&](auto& each) { return starts_with(bytes, each.start); }))
    add_seed(bytes);
}

auto ring(int k) { return std::make_shared<Ring>(RingSpec::with_bits(16, k)); }

// They have no fixture that is small enough, and so are made here.
void add_capsules() {
  using namespace bv_capsules;
  static const Params params(std::make_shared<Ring>(RingSpec::with_bits(kMinDegree, 140)),
                             {.r = 140}, {80, 1});
  add_lattice<PublicKey, SecretKey, Delegation, ReKey, Capsule>(params);
  Rng rng = Rng::from_seed("capsules");
  const User user = bv_capsules::keygen(params, rng);
  const Delegation delegation = preprocess(params, user, rng);
  const ReKey key = rekeygen(params, user, delegation, rng);
  const Capsule capsule = encapsulate(params, user.recipient, rng).capsule;
  const auto offer_all = [](const auto&... objects) { (offer(serialise(params, objects)), ...); };
  offer_all(user.recipient.pub, user.secret, delegation, key, capsule,
            reencrypt(params, key, capsule, rng));
}

}  // namespace

// The parameters are those of the fixtures.
void set_up() {
  static const ntru_pre::Params pre(ring(45), {.p = 7, .r = 8});
  static const lattice_cpabe::Params trapdoor({ring(36), {.base = 512}}, 3);
  static const kpabe::Params circuits({ring(70), {.base = 1 << 14}}, {3});
  add_lattice<bv_pre::PublicKey, bv_pre::SecretKey, bv_pre::DelegationSecret, bv_pre::ReKey,
              bv_pre::Ciphertext, ntru_pre::PublicKey, ntru_pre::SecretKey, ntru_pre::ReKey,
              ntru_pre::Ciphertext>(pre);
  add_lattice<gpv::PublicKey, gpv::SecretKey, gpv::Signature, ibe::PublicKey, ibe::Authority,
              ibe::SecretKey, ibe::Ciphertext>(static_cast<const TrapdoorParams&>(trapdoor));
  add_lattice<lattice_cpabe::PublicKey, lattice_cpabe::MasterKey, lattice_cpabe::SecretKey,
              lattice_cpabe::Ciphertext>(trapdoor);
  add_lattice<kpabe::PublicKey, kpabe::MasterKey, kpabe::SecretKey, kpabe::Ciphertext>(circuits);
  using namespace abe;
  add_pairings<Waters, Bsw>(pairing::Curve::bn254);
  add_pairings<Waters, Bsw, Fame, FameKp, Fabeo, FabeoKp, Rw13>(pairing::Curve::bls12_381);
  add_toolkit<bsw::PublicKey>("cpabe public key");
  add_toolkit<bsw::MasterKey>("cpabe master key");
  add_toolkit<bsw::SecretKey>("cpabe private key");
  add_capsules();

  std::set<std::filesystem::path> in_order;
  for (const char* folder : {FIXTURES "/objects-v1", FIXTURES "/toolkit-cca"})
    in_order.insert(std::filesystem::directory_iterator(folder), {});
  for (const auto& path : in_order) offer(read_file(path));
  expect(std::ranges::all_of(all_formats, &Format::has_seed), "every format has a seed");
}

// An input that starts like no format's goes to the first, whose unwrap() must refuse it.
void try_input(Bytes input) try {
  repair(input);
  const auto found = std::ranges::find_if(
      all_formats, [&](const Format& format) { return starts_with(input, format.start); });
  const Format& format = found == all_formats.end() ? all_formats[0] : *found;
  expect(format.rewrite(input) == input, "an object has one spelling");
} catch (const FormatError&) {
}

}  // namespace abebench::fuzz
