// A scheme with a trapdoor, as KemBench sees it.
#pragma once

#include "abebench/kem/lattices.h"
#include "driver/checks/kem.h"

namespace abebench::driver {

template <class K>
struct LatticeSetting {
  auto setup(kem::Notion notion, Rng& rng) const { return K::setup(params, notion, rng); }
  K kem_for(const typename K::PublicKey& pub, kem::Notion notion) const {
    if constexpr (std::is_base_of_v<kem::Kpabe, K>)
      return {params, pub, notion, *machine, threads};
    else
      return {params, pub, notion};
  }

  const typename K::Params& params;
  typename K::Label under;
  typename K::KeyLabel holds;
  RowMachine* machine = nullptr;  // For the KP-ABE.
  size_t threads = 1;
};

}  // namespace abebench::driver
