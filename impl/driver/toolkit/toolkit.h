// The file toolkit as the driver times it: through its library, or by running its commands.
#pragma once

#include <map>
#include <optional>

#include "abebench/core/backend.h"
#include "abebench/kem/notion.h"
#include "abebench/pairing/scalar.h"
#include "driver/timing/interference.h"

namespace abebench::driver {

// A temporary folder, which goes with all that is in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

struct Usage {
  double ns;
  Reading reading;
  std::map<std::string, double> phases_ns = {};
  size_t peak_rss_bytes = 0;  // Of a process.
};

struct Suite {
  pairing::Curve curve;
  kem::Notion notion;
};

// One authority, whose keys are the files `public` and `master` in a scratch folder. Arguments are
// paths.
class Toolkit {
 public:
  virtual ~Toolkit() = default;
  virtual Usage keygen(const std::vector<std::string>& attributes, const std::string& key) = 0;
  virtual Usage encrypt(const std::string& policy, const std::string& in,
                        const std::string& out) = 0;
  // Nothing if the key or the file is refused.
  virtual std::optional<Usage> decrypt(const std::string& key, const std::string& in,
                                       const std::string& out) = 0;
};

std::unique_ptr<Toolkit> library_toolkit(const Scratch& folder, Suite suite, Backend backend,
                                         Rng rng);
// The commands beside this program, which seed themselves. Throws Unavailable if there are none.
std::unique_ptr<Toolkit> command_toolkit(const Scratch& folder, Suite suite, Backend backend);
// The entry points of the Python package, which start Python before they become those commands.
std::unique_ptr<Toolkit> installed_toolkit(const Scratch& folder, Suite suite, Backend backend);

// Nothing unless the program exits with 0.
std::optional<Usage> run_program(const std::vector<std::string>& words);

}  // namespace abebench::driver
