#include "abebench/kem/notion.h"
#include "driver/pre/bv_hra.h"
#include "driver/pre/bv_pre.h"
#include "driver/pre/ntru_pre.h"
#include "schemes.h"

namespace abebench::python {
namespace {

// A scheme as published. S is one of the driver's subjects.
template <class S>
class Proxy final : public ProxyScheme {
  using PublicKey = decltype(S::KeyPair::pub);
  using SecretKey = decltype(S::KeyPair::secret);
  using Ciphertext = typename S::Ciphertext;
  static constexpr bool kPreprocesses = std::is_same_v<S, driver::BvPre>;

 public:
  explicit Proxy(driver::Job& job) : params_(driver::read_params<S>(job)) {}

  std::string_view form() const override { return kPreprocesses ? "proxy by secret" : "proxy"; }

  void check(Role role, View bytes) override {
    if (role == Role::reencryption_key)
      deserialise<typename S::ReKey>(params_, bytes);
    else if (role == Role::delegation)
      deserialise<bv_pre::DelegationSecret>(params_, bytes);
    else
      check_role<PublicKey, SecretKey, SecretKey, Ciphertext>(params_, role, bytes);
  }

  Pair keygen() override {
    Rng rng = Rng::from_os();
    const auto made = S::keygen(params_, rng);
    return {serialise(params_, made.pub), serialise(params_, made.secret)};
  }

  std::optional<Bytes> preprocess(View key) override {
    Rng rng = Rng::from_os();
    if constexpr (kPreprocesses)
      return serialise(params_, bv_pre::preprocess(params_, secret_.read(params_, key), rng));
    else
      return std::nullopt;
  }

  Bytes rekeygen(View key, View delegatee) override {
    Rng rng = Rng::from_os();
    const SecretKey& secret = secret_.read(params_, key);
    if constexpr (kPreprocesses) {
      auto delegation = deserialise<bv_pre::DelegationSecret>(params_, delegatee);
      return serialise(params_, bv_pre::rekeygen(params_, secret, std::move(delegation)));
    } else {
      return serialise(params_,
                       ntru_pre::rekeygen(params_, secret, public_.read(params_, delegatee), rng));
    }
  }

  Pair encapsulate(View pub) override {
    Rng rng = Rng::from_os();
    const Message m = sample_below(params_.ring().n(), params_.p(), rng);
    return {to_secret(m),
            serialise(params_, S::encrypt(params_, public_.read(params_, pub), m, rng))};
  }

  Bytes reencrypt(View rekey, View c) override {
    return serialise(params_, S::reencrypt(params_, rekey_.read(params_, rekey),
                                           deserialise<Ciphertext>(params_, c)));
  }

  Bytes decapsulate(View key, View c) override {
    return to_secret(
        S::decrypt(params_, secret_.read(params_, key), deserialise<Ciphertext>(params_, c)));
  }

 private:
  const typename S::Params params_;
  Last<PublicKey> public_;
  Last<SecretKey> secret_;
  Last<typename S::ReKey> rekey_;
};

// BV with notion=hra.
class Capsules final : public ProxyScheme {
  using Capsule = bv_capsules::Capsule;

 public:
  explicit Capsules(driver::Job& job) : params_(driver::read_params<driver::BvHra>(job)) {}

  std::string_view form() const override { return "proxy by secret"; }

  void check(Role role, View bytes) override {
    using namespace bv_capsules;
    if (role == Role::reencryption_key)
      deserialise<ReKey>(params_, bytes);
    else if (role == Role::delegation)
      deserialise<Delegation>(params_, bytes);
    else
      check_role<PublicKey, SecretKey, SecretKey, Capsule>(params_, role, bytes);
  }

  Pair keygen() override {
    Rng rng = Rng::from_os();
    const auto made = bv_capsules::keygen(params_, rng);
    return {serialise(params_, made.recipient.pub), serialise(params_, made.secret)};
  }

  std::optional<Bytes> preprocess(View key) override {
    Rng rng = Rng::from_os();
    return serialise(params_, bv_capsules::preprocess(params_, user(key), rng));
  }

  Bytes rekeygen(View key, View delegatee) override {
    Rng rng = Rng::from_os();
    const auto delegation = deserialise<bv_capsules::Delegation>(params_, delegatee);
    return serialise(params_, bv_capsules::rekeygen(params_, user(key), delegation, rng));
  }

  Pair encapsulate(View pub) override {
    Rng rng = Rng::from_os();
    const auto& to = recipient_.get(pub, [&] {
      return bv_capsules::Recipient(params_, deserialise<bv_capsules::PublicKey>(params_, pub));
    });
    const auto made = bv_capsules::encapsulate(params_, to, rng);
    return {Bytes(made.key.begin(), made.key.end()), serialise(params_, made.capsule)};
  }

  Bytes reencrypt(View rekey, View c) override {
    Rng rng = Rng::from_os();
    return serialise(params_, bv_capsules::reencrypt(params_, rekey_.read(params_, rekey),
                                                     deserialise<Capsule>(params_, c), rng));
  }

  Bytes decapsulate(View key, View c) override {
    const auto shared =
        bv_capsules::decapsulate(params_, user(key), deserialise<Capsule>(params_, c));
    if (!shared) throw kem::Rejected();
    return Bytes(shared->begin(), shared->end());
  }

 private:
  const bv_capsules::User& user(View key) {
    return user_.get(key, [&] {
      return bv_capsules::User(params_, deserialise<bv_capsules::SecretKey>(params_, key));
    });
  }

  const bv_hra::Params params_;
  Last<bv_capsules::Recipient> recipient_;
  Last<bv_capsules::User> user_;
  Last<bv_capsules::ReKey> rekey_;
};

}  // namespace

BoundPointer bound_bv_pre(driver::Job& job) {
  return driver::is_hra(job) ? make_bound<Capsules>(job) : make_bound<Proxy<driver::BvPre>>(job);
}

BoundPointer bound_ntru_pre(driver::Job& job) { return make_bound<Proxy<driver::NtruPre>>(job); }

}  // namespace abebench::python
