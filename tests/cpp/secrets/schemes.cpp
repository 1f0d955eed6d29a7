// Each scheme on pairings, from setup to decryption, with all its randomness secret. So are its
// keys and its message, which follow from that.
#include "abebench/schemes/bsw.h"
#include "abebench/schemes/fabeo.h"
#include "abebench/schemes/fabeo_kp.h"
#include "abebench/schemes/fame.h"
#include "abebench/schemes/fame_kp.h"
#include "abebench/schemes/rw13.h"
#include "abebench/schemes/waters.h"
#include "poison.h"

namespace abebench {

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
}

}  // namespace abebench
