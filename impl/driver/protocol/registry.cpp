#include "driver/protocol/registry.h"

// Names the function that gives a scheme's tasks, which the scheme's own file defines.
#define SCHEME(name, tasks) \
  extern Scheme tasks();    \
  found[name] = tasks()

namespace abebench::driver {
static std::map<std::string, Scheme> find_schemes() {
  std::map<std::string, Scheme> found;
  SCHEME("ntt", ntt_tasks);
  SCHEME("bv-pre", bv_pre_tasks);
  SCHEME("ntru-pre", ntru_pre_tasks);
  SCHEME("pubsub", pubsub_tasks);
  SCHEME("gpv", gpv_tasks);
  SCHEME("ibe", ibe_tasks);
  SCHEME("lattice-cpabe", lattice_cpabe_tasks);
  SCHEME("kpabe", kpabe_tasks);
  SCHEME("pairing", pairing_tasks);
  SCHEME("waters", waters_tasks);
  SCHEME("bsw", bsw_tasks);
  SCHEME("fame", fame_tasks);
  SCHEME("fame-kp", fame_kp_tasks);
  SCHEME("fabeo", fabeo_tasks);
  SCHEME("fabeo-kp", fabeo_kp_tasks);
  SCHEME("rw13", rw13_tasks);
  SCHEME("aes-ctr", aes_ctr_tasks);
  SCHEME("cpabe-file", cpabe_file_tasks);
  return found;
}

const std::map<std::string, Scheme>& schemes() {
  static const std::map<std::string, Scheme> all = find_schemes();
  return all;
}

}  // namespace abebench::driver
