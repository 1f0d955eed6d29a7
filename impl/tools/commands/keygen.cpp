#include "tools/command.h"
#include "tools/keys.h"

namespace abebench::tools {
namespace {

void run(const Arguments& arguments) {
  const auto& operands = arguments.operands;
  const std::string path = arguments.get("output", "priv_key");
  const policy::Attributes held = policy::parse_attributes(std::span(operands).subspan(2));
  require_harmless(path, {operands[0], operands[1]});
  if (!holds_key(path)) require_consent(arguments, "output", path);  // A key is kept.
  const auto pub = read_key<bsw::PublicKey>(operands[0]);
  const auto master = read_key<bsw::MasterKey>(operands[1]);
  Output out(path, Output::Readers::owner);
  Rng rng = arguments.rng();
  out.write(encode(keygen(pub, master, held, rng)));
  keep_old_key(path);
  out.commit();
}

const Command kCommand = {
    "cpabe-keygen",
    "[-o FILE] [--force] PUB MASTER ATTR...",
    "Issues a private key for some attributes. Each is a name, 'name = N' or 'name = N#bits'.\n"
    "A name with spaces or signs goes in double quotes.\n\n"
    "  cpabe-keygen -o sara_key pub_key master_key staff 'level = 7' '\"north wing\"'",
    3,
    SIZE_MAX,
    {{'o', "output", "FILE", "by default, priv_key"}, kForceOption},
    run};

}  // namespace
}  // namespace abebench::tools

int main(int argc, char** argv) { return abebench::tools::kCommand.main(argc, argv); }
