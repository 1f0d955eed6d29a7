// Any scheme with an authority, through the library's layer of key encapsulation.
#pragma once

#include "driver/checks/kem.h"
#include "schemes.h"

namespace abebench::python {

// A family's Setting is made from the job. It has what KemBench asks of a setting, but for the
// labels, which it makes from a Label by under() and holds(). What its guard() returns lasts for a
// call.
template <class Setting>
class Authority : public AuthorityScheme {
  using Kem = typename Setting::Kem;

 public:
  explicit Authority(driver::Job& job) : setting_(job), notion_(driver::notion_of(job)) {}

  std::string_view form() const override { return Setting::kForm; }

  void check(Role role, View bytes) override {
    check_role<typename Kem::PublicKey, typename Kem::MasterKey, typename Kem::SecretKey,
               typename Kem::Ciphertext>(setting_.params, role, bytes);
  }

  Pair setup() override {
    Rng rng = Rng::from_os();
    const auto [pub, master] = setting_.setup(notion_, rng);
    return {serialise(setting_.params, pub), serialise(setting_.params, master)};
  }

  Bytes keygen(View pub, View master, const Label& label) override {
    [[maybe_unused]] const auto guard = setting_.guard();
    Rng rng = Rng::from_os();
    Opened& opened = open(pub);
    const auto& issuer = opened.issuer.get(
        master, [&] { return opened.kem.admit(read<typename Kem::MasterKey>(master)); });
    return serialise(setting_.params, opened.kem.keygen(issuer, setting_.holds(label), rng));
  }

  Pair encapsulate(View pub, const Label& label) override {
    [[maybe_unused]] const auto guard = setting_.guard();
    Rng rng = Rng::from_os();
    auto [secret, capsule] = open(pub).kem.encapsulate(setting_.under(label), rng);
    return {std::move(secret), serialise(setting_.params, capsule)};
  }

  std::optional<Bytes> decapsulate(View pub, View key, const Label& label, View c) override {
    [[maybe_unused]] const auto guard = setting_.guard();
    Opened& opened = open(pub);
    if (std::exchange(opened.label, label) != label) opened.secret = {};
    const auto& secret = opened.secret.get(key, [&] {
      auto own = read<typename Kem::SecretKey>(key);
      if constexpr (requires { opened.kem.prepare(own); })
        return opened.kem.prepare(std::move(own));
      else
        return opened.kem.prepare(std::move(own), setting_.holds(label));
    });
    return opened.kem.decapsulate(secret, read<typename Kem::Ciphertext>(c));
  }

 protected:
  struct Opened {
    Kem kem;
    Last<typename Kem::Issuer> issuer = {};
    Last<typename Kem::PreparedSecret> secret = {};
    Label label = {};  // Of that secret key.
  };

  template <class Object>
  Object read(View bytes) const {
    return deserialise<Object>(setting_.params, bytes);
  }

  Opened& open(View pub) {
    return opened_.get(
        pub, [&] { return Opened{setting_.open(read<typename Kem::PublicKey>(pub), notion_)}; });
  }

  Setting setting_;

 private:
  kem::Notion notion_;
  Last<Opened> opened_;
};

// The base of a setting whose calls need no guard.
struct Unguarded {
  int guard() const { return 0; }
};

}  // namespace abebench::python
