#include "abebench/schemes/gpv.h"
#include "abebench/schemes/ibe.h"
#include "driver/trapdoor/lattice_cpabe.h"
#include "schemes.h"

namespace abebench::python {
namespace {

class Gpv final : public SignatureScheme {
 public:
  explicit Gpv(driver::Job& job) : params_(driver::read_trapdoor_params(job)) {}

  std::string_view form() const override { return "signature"; }
  void check(Role role, View bytes) override {
    check_role<gpv::PublicKey, gpv::SecretKey, gpv::SecretKey, gpv::Signature>(params_, role,
                                                                               bytes);
  }

  Pair keygen() override {
    Rng rng = Rng::from_os();
    const auto made = gpv::keygen(params_, rng);
    return {serialise(params_, made.pub), serialise(params_, made.secret)};
  }
  Bytes sign(View key, View message) override {
    Rng rng = Rng::from_os();
    return serialise(params_, gpv::sign(params_, secret_.read(params_, key), message, rng));
  }
  bool verify(View pub, View message, View signature) override {
    return gpv::verify(params_, public_.read(params_, pub), message,
                       deserialise<gpv::Signature>(params_, signature));
  }

 private:
  const gpv::Params params_;
  Last<gpv::PublicKey> public_;
  Last<gpv::SecretKey> secret_;
};

class Ibe final : public AuthorityScheme {
 public:
  explicit Ibe(driver::Job& job) : params_(driver::read_trapdoor_params(job)) {}

  std::string_view form() const override { return "identity"; }
  void check(Role role, View bytes) override {
    check_role<ibe::PublicKey, ibe::Authority, ibe::SecretKey, ibe::Ciphertext>(params_, role,
                                                                                bytes);
  }

  Pair setup() override {
    Rng rng = Rng::from_os();
    const ibe::Authority authority = ibe::setup(params_, rng);
    return {serialise(params_, authority.public_key()), serialise(params_, authority)};
  }
  Pair keygen(View, View master, const Label& label) override {
    Rng rng = Rng::from_os();
    auto authority = deserialise<ibe::Authority>(params_, master);
    const ibe::SecretKey key = ibe::keygen(params_, authority, label.text, rng);
    return {serialise(params_, key), serialise(params_, authority)};
  }
  Pair encapsulate(View pub, const Label& label) override {
    Rng rng = Rng::from_os();
    const Message mu = sample_below(params_.ring().n(), 2, rng);
    const auto c = ibe::encrypt(params_, public_.read(params_, pub), label.text, mu, rng);
    return {to_secret(mu), serialise(params_, c)};
  }
  std::optional<Bytes> decapsulate(View, View key, const Label&, View c) override {
    return to_secret(
        ibe::decrypt(secret_.read(params_, key), deserialise<ibe::Ciphertext>(params_, c)));
  }

 private:
  const ibe::Params params_;
  Last<ibe::PublicKey> public_;
  Last<ibe::SecretKey> secret_;
};

class ConjunctionAbe final : public AuthorityScheme {
  using PublicKey = lattice_cpabe::PublicKey;
  using MasterKey = lattice_cpabe::MasterKey;
  using SecretKey = lattice_cpabe::SecretKey;
  using Ciphertext = lattice_cpabe::Ciphertext;

 public:
  explicit ConjunctionAbe(driver::Job& job) : params_(driver::read_cpabe_params(job)) {}

  std::string_view form() const override { return "conjunction"; }
  void check(Role role, View bytes) override {
    check_role<PublicKey, MasterKey, SecretKey, Ciphertext>(params_, role, bytes);
  }

  Pair setup() override {
    Rng rng = Rng::from_os();
    const auto made = lattice_cpabe::setup(params_, rng);
    return {serialise(params_, made.pub), serialise(params_, made.master)};
  }
  Pair keygen(View pub, View master, const Label& label) override {
    Rng rng = Rng::from_os();
    const auto key = lattice_cpabe::keygen(params_, master_.read(params_, master),
                                           public_.read(params_, pub), label.held(), rng);
    return {serialise(params_, key), {}};
  }
  Pair encapsulate(View pub, const Label& label) override {
    Rng rng = Rng::from_os();
    lattice_cpabe::Policy W;
    for (const int sign : label.signs) W.push_back(lattice_cpabe::Demand(std::clamp(sign, -1, 1)));
    const Message mu = sample_below(params_.ring().n(), 2, rng);
    const auto c = lattice_cpabe::encrypt(params_, public_.read(params_, pub), W, mu, rng);
    return {to_secret(mu), serialise(params_, c)};
  }
  std::optional<Bytes> decapsulate(View, View key, const Label&, View c) override {
    const auto mu =
        lattice_cpabe::decrypt(secret_.read(params_, key), deserialise<Ciphertext>(params_, c));
    return mu ? std::optional(to_secret(*mu)) : std::nullopt;
  }

 private:
  const lattice_cpabe::Params params_;
  Last<PublicKey> public_;
  Last<MasterKey> master_;
  Last<SecretKey> secret_;
};

}  // namespace

Factories trapdoor_schemes() {
  return {{"gpv", make_bound<Gpv>},
          {"ibe", make_bound<Ibe>},
          {"lattice-cpabe", make_bound<ConjunctionAbe>}};
}

}  // namespace abebench::python
