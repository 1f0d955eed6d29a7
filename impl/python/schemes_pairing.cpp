#include "driver/pairing/bsw.h"
#include "driver/pairing/fabeo.h"
#include "driver/pairing/fame.h"
#include "driver/pairing/rw13.h"
#include "driver/pairing/waters.h"
#include "schemes.h"

namespace abebench::python {
namespace {

// S is one of the driver's subjects.
template <class S>
class PairingAbe final : public AuthorityScheme {
  using System = driver::AbeSystem<S>;
  using PublicKey = decltype(S::Authority::pub);
  using MasterKey = decltype(S::Authority::master);

 public:
  explicit PairingAbe(driver::Job& job) : groups_(driver::groups_for(job)), choices_(job) {
    choices_.universe.clear();
  }

  std::string_view form() const override {
    return System::kIsKeyPolicy ? "key-policy" : "ciphertext-policy";
  }

  void check(Role role, View bytes) override {
    check_role<PublicKey, MasterKey, typename S::SecretKey, typename S::Ciphertext>(groups_, role,
                                                                                    bytes);
  }

  Pair setup() override {
    Rng rng = Rng::from_os();
    const auto made = System::setup(groups_, choices_, rng);
    return {serialise(groups_, made.pub), serialise(groups_, made.master)};
  }

  Pair keygen(View pub, View master, const Label& label) override {
    Rng rng = Rng::from_os();
    const auto held = read<System::kIsKeyPolicy>(label);
    const auto key =
        S::keygen(prepared(pub, held), deserialise<MasterKey>(groups_, master), held, rng);
    return {serialise(groups_, key), {}};
  }

  Pair encapsulate(View pub, const Label& label) override {
    Rng rng = Rng::from_os();
    const auto under = read<!System::kIsKeyPolicy>(label);
    const auto& key = prepared(pub, under);
    const pairing::Gt m = pow(generator_, groups_.random(rng));
    return {groups_.gt().encode(m), serialise(groups_, S::encrypt(key, under, m, rng))};
  }

  std::optional<Bytes> decapsulate(View, View key, const Label&, View c) override {
    const auto& secret = secret_.get(key, [&] {
      return typename S::PreparedSecret{groups_, deserialise<typename S::SecretKey>(groups_, key)};
    });
    const auto m = S::decrypt(secret, deserialise<typename S::Ciphertext>(groups_, c));
    return m ? std::optional(groups_.gt().encode(*m)) : std::nullopt;
  }

 private:
  template <bool IsPolicy>
  static auto read(const Label& label) {
    if constexpr (IsPolicy)
      return S::access_structure(label.text);
    else
      return policy::parse_attributes(label.names);
  }

  // A public key that lists its attributes is given those that it lacks, which are hashes. It
  // keeps only those of the latest call, or it would grow with every name that it ever sees.
  const typename S::PreparedPublic& prepared(View bytes, const auto& label) {
    auto& pub = public_.get(bytes, [&] {
      return typename S::PreparedPublic{groups_, deserialise<PublicKey>(groups_, bytes)};
    });
    if constexpr (requires { S::admit(groups_, pub.key, policy::Attributes()); }) {
      policy::Attributes names;
      if constexpr (requires { label.policy(); })
        names.insert(label.policy().names.begin(), label.policy().names.end());
      else
        names = label;
      std::erase_if(pub.key.H, [&](const auto& entry) { return !names.contains(entry.first); });
      S::admit(groups_, pub.key, names);
    }
    return pub;
  }

  const pairing::Groups& groups_;
  const pairing::Gt generator_ = groups_.pair(groups_.p(), groups_.q());
  driver::CpabeChoices choices_;
  Last<typename S::PreparedPublic> public_;
  Last<typename S::PreparedSecret> secret_;
};

template <class... Subjects>
Factories named() {
  return {{Subjects::kName, make_bound<PairingAbe<Subjects>>}...};
}

}  // namespace

Factories pairing_schemes() {
  using namespace driver;
  return named<Waters, Bsw, Fame, FameKp, Fabeo, FabeoKp, Rw13>();
}

}  // namespace abebench::python
