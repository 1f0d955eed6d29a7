#include <cstdio>

#include "tools/command.h"
#include "tools/keys.h"

namespace abebench::tools {
namespace {

void run(const Arguments& arguments) {
  const std::string pub_path = arguments.get("output-public-key", "pub_key"),
                    master_path = arguments.get("output-master-key", "master_key");
  const auto& groups =
      pairing::Groups::of(pairing::parse_curve(arguments.get("curve", "bls12-381")));
  require(pub_path != master_path && !overwrites(pub_path, master_path),
          "the two keys need two files");
  if (!arguments.has("force")) {
    // An empty file is a name that was reserved, as by mktemp.
    std::error_code absent;
    const bool taken =
        master_path != "-" && std::filesystem::file_size(master_path, absent) > 0 && !absent;
    if (taken || holds_master_key(pub_path))
      throw InvalidArgument(
          (taken ? master_path : pub_path) +
          " exists, and a lost master key cannot be made again; --force overwrites it");
  }
  if (!holds_key(pub_path)) require_consent(arguments, "output-public-key", pub_path);

  Rng rng = arguments.rng();
  const auto notion = arguments.has("as-published") ? kem::Notion::cpa : kem::Notion::cca;
  const auto [pub, master] = setup(groups, notion, rng);
  Output pub_file(pub_path, Output::Readers::usual),
      master_file(master_path, Output::Readers::owner);
  pub_file.write(encode(pub));
  master_file.write(encode(master));
  keep_old_key(master_path);
  keep_old_key(pub_path);
  master_file.commit();
  pub_file.commit();
  if (groups.curve() == pairing::Curve::bn254)
    std::fputs("cpabe-setup: warning: bn254 gives only 100 bits of security\n", stderr);
  if (notion == kem::Notion::cpa)
    std::fputs("cpabe-setup: warning: this scheme resists chosen plaintexts only\n", stderr);
}

const Command kCommand = {
    "cpabe-setup",
    "[-p PUB] [-m MASTER]",
    "Makes a new authority: a public key for everyone, and a master key that issues private keys.",
    0,
    0,
    {{'p', "output-public-key", "FILE", "by default, pub_key"},
     {'m', "output-master-key", "FILE", "by default, master_key"},
     {0, "curve", "NAME", "bls12-381, the default, or the weaker bn254"},
     {0, "as-published", nullptr, "the published scheme, which resists chosen plaintexts only"},
     {0, "force", nullptr, "replace what is there; a key is kept as FILE.old"}},
    run};

}  // namespace
}  // namespace abebench::tools

int main(int argc, char** argv) { return abebench::tools::kCommand.main(argc, argv); }
