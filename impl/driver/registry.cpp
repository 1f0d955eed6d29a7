#include "driver/registry.h"

#include "driver/kpabe/kpabe.h"
#include "driver/pairing/bsw.h"
#include "driver/pairing/primitives.h"
#include "driver/pairing/waters.h"
#include "driver/pre/bench.h"
#include "driver/pre/ntt.h"
#include "driver/toolkit/aes.h"
#include "driver/toolkit/files.h"
#include "driver/trapdoor/gpv.h"
#include "driver/trapdoor/ibe.h"
#include "driver/trapdoor/lattice_cpabe.h"

namespace abebench::driver {

const std::map<std::string, Scheme>& schemes() {
  static const std::map<std::string, Scheme> all = {
      {"ntt", {measure_ntt, ntt_vectors}},
      {"bv-pre", {measure_pre<BvPre>, pre_vectors<BvPre>}},
      {"ntru-pre", {measure_pre<NtruPre>, pre_vectors<NtruPre>}},
      {"gpv", {measure_gpv<Gpv>, gpv_vectors}},
      {"ibe", {measure_ibe<Ibe>, ibe_vectors}},
      {"lattice-cpabe", {measure_lattice_cpabe<LatticeCpabe>, lattice_cpabe_vectors}},
      {"kpabe", {[](Job& job) { return measure_kpabe(job, {}); }, kpabe_vectors}},
      {"pairing",
       {[](Job& job) { return measure_pairing(job, groups_for(job)); }, pairing_vectors}},
      {"waters", {measure_cpabe<Waters>, cpabe_vectors<Waters>}},
      {"bsw", {measure_cpabe<Bsw>, cpabe_vectors<Bsw>}},
      {"aes-ctr", {[](Job& job) { return measure_aes(job, {}); }, aes_vectors}},
      {"cpabe-file", {[](Job& job) { return measure_files(job, {}); }, file_vectors}},
  };
  return all;
}

}  // namespace abebench::driver
