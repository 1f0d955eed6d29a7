// The measure task of the KP-ABE.
#pragma once

#include "driver/kpabe/bench.h"

namespace abebench::driver {

struct Kpabe : Subject {
  using Encrypt = kpabe::Ciphertext(const kpabe::Context&, const kpabe::Attributes&, const Message&,
                                    kpabe::Rows&, const kpabe::Coins&, Rng&);
  static constexpr Encrypt* encrypt = kpabe::encrypt;
  static constexpr auto eval_fixed = kpabe::eval_fixed;
  static constexpr auto decrypt = kpabe::decrypt;
};

// A subject's functions as values, so that the long benchmark is compiled only once.
struct KpabeFunctions {
  Kpabe::Encrypt* encrypt;
  decltype(&kpabe::eval_fixed) eval_fixed;
  decltype(&kpabe::decrypt) decrypt;
};

Json measure_kpabe_with(Job& job, const KpabeFunctions& scheme);

template <class S>
Json measure_kpabe(Job& job) {
  return measure_kpabe_with(job, {S::encrypt, S::eval_fixed, S::decrypt});
}

}  // namespace abebench::driver
