// The measure task of the KP-ABE.
#pragma once

#include "driver/kpabe/bench.h"

namespace abebench::driver {

// What is measured. Tests change it to plant faults.
struct Kpabe {
  using Params = kpabe::Params;
  template <class Object>
  static constexpr auto deserialise = kpabe::deserialise<Object>;

  using Encrypt = kpabe::Ciphertext(const kpabe::Context&, const kpabe::Attributes&, const Message&,
                                    kpabe::Rows&, const kpabe::Coins&, Rng&);
  std::function<Encrypt> encrypt = static_cast<Encrypt*>(kpabe::encrypt);
  std::function<decltype(kpabe::eval_fixed)> eval_fixed = kpabe::eval_fixed;
  std::function<decltype(kpabe::decrypt)> decrypt = kpabe::decrypt;
};

Json measure_kpabe(Job& job, const Kpabe& scheme);

}  // namespace abebench::driver
