// The re-encryption paper calls the output of Preprocess public. With it, the proxy learns the
// delegator's secret key.
#include <iostream>

#include "abebench/schemes/bv_pre.h"

using namespace abebench;

int main() {
  const bv_pre::Params params(std::make_shared<Ring>(RingSpec::with_bits(512, 17)), {});
  Rng rng = Rng::from_seed("theta");
  const auto alice = bv_pre::keygen(params, rng), bob = bv_pre::keygen(params, rng);

  auto preprocessed = bv_pre::preprocess(params, bob.secret, rng);
  const Poly theta = preprocessed.theta[0];
  const auto key = bv_pre::rekeygen(params, alice.secret, std::move(preprocessed));

  if (theta - key.gamma[0] != alice.secret.s) return 1;
  std::cout << "theta[0] - gamma[0] is Alice's secret key.\n";
}
