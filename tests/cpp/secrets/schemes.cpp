// Each scheme on pairings, from setup to decryption, with all its randomness secret. So are its
// keys and its message, which follow from that.
#include "abebench/kem/pairings.h"
#include "poison.h"

namespace abebench {

template <class S>
static void check_kem(const pairing::Groups& groups, const std::string& text,
                      const policy::Attributes& held, Rng& rng) {
  using Kem = kem::Kem<kem::OnPairings<S>>;
  const auto [pub, master] = Kem::setup(groups, kem::Notion::cca, rng);
  const Kem abe(groups, pub, kem::Notion::cca);
  const auto labels = std::pair(S::access_structure(text), held);
  const auto key = abe.keygen({master}, std::get<typename Kem::KeyLabel>(labels), rng);
  const auto made = abe.encapsulate(std::get<typename Kem::Label>(labels), rng);
  expect_secret(abe.decapsulate(abe.prepare(key), made.capsule).value());
}

void check_schemes(const pairing::Groups& groups) {
  Rng rng = secret_stream();
  const std::string text = "a and 2 of (b, c, d)";
  const policy::Attributes held = {"a", "b", "d"}, universe = {"a", "b", "c", "d"};
  const pairing::Gt m = pow(groups.pair(groups.p(), groups.q()), groups.random(rng));

#define CHECK(scheme, for_key, for_ciphertext, ...)                               \
  {                                                                               \
    const auto authority = scheme::setup(groups, __VA_ARGS__);                    \
    const scheme::PreparedPublic pub(groups, authority.pub);                      \
    const auto structure = scheme::access_structure(text);                        \
    const auto key = scheme::keygen(pub, authority.master, for_key, rng);         \
    const auto c = scheme::encrypt(pub, for_ciphertext, m, rng);                  \
    const auto opened = scheme::decrypt(scheme::PreparedSecret(groups, key), c);  \
    expect_secret(groups.gt().encode(opened.value()));                            \
    expect(opened == m, #scheme " must decrypt");                                 \
    expect(deserialise<scheme::SecretKey>(groups, serialise(groups, key)) == key, \
           #scheme "'s key must read back");                                      \
  }

  CHECK(bsw, held, structure, rng)
  CHECK(waters, held, structure, universe, rng)
  CHECK(rw13, held, structure, rng)
  CHECK(fabeo, held, structure, rng)
  CHECK(fabeo_kp, structure, held, rng)
  CHECK(fame, held, structure, 1, rng)
  CHECK(fame_kp, structure, held, 1, rng)
  // The layer above them is one template, with one path for each side of the policy.
  check_kem<abe::Fabeo>(groups, text, held, rng);
  check_kem<abe::FabeoKp>(groups, text, held, rng);
}

}  // namespace abebench
