#include "driver/protocol/first_release.h"

namespace abebench::driver {

Json value_if_omitted(const std::string& scheme, const std::string& parameter) {
  static const Json values = Json::parse(R"({
    "bv-pre": {"p": 2, "r": 1, "hops": 1},
    "ntru-pre": {"p": 2, "r": 1, "hops": 1},
    "gpv": {"base": 2},
    "ibe": {"base": 2},
    "lattice-cpabe": {"base": 2, "attributes": 6, "wildcards": 0},
    "kpabe": {"base": 2, "attributes": 2, "decomposition": "naf", "noise": "independent",
              "storage": "memory", "if_short": "fail", "scope": "paper"},
    "pairing": {"curve": "bn254"},
    "waters": {"curve": "bn254", "attributes": 6},
    "bsw": {"curve": "bn254", "attributes": 6},
    "aes-ctr": {"bytes": 10485760, "cipher": "ctr"},
    "cpabe-file": {"curve": "bls12-381", "attributes": 6, "bytes": 10485760, "via": "library"}
  })");
  return values.value(scheme, Json::object()).value(parameter, Json());
}

}  // namespace abebench::driver
