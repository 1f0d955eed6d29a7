#include "driver/protocol/registry.h"

#include "driver/pairing/kem.h"

// Each scheme's own file defines the function that gives its tasks.
#define SCHEME(name, tasks, ...) \
  extern Scheme tasks();         \
  found[name] = tasks()
#define ABE_ON_PAIRINGS(S) \
  found[S::kName] = {measure_abe<AbeSubject<S>>, abe_vectors<AbeSubject<S>>}

namespace abebench::driver {

static std::map<std::string, Scheme> find_schemes() {
  std::map<std::string, Scheme> found;
#include "driver/protocol/scheme_list.h"
  return found;
}

const std::map<std::string, Scheme>& schemes() {
  static const std::map<std::string, Scheme> all = find_schemes();
  return all;
}

}  // namespace abebench::driver
