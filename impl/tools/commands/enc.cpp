#include <unistd.h>

#include <cstdio>

#include "tools/command.h"
#include "tools/encrypted_file.h"
#include "tools/text.h"

namespace abebench::tools {
namespace {

std::string policy_from_stdin() {
  if (isatty(STDIN_FILENO)) std::fputs("Type the policy, and then Ctrl-D.\n", stderr);
  Input input("-");
  return read_text(input, policy::kMaxLength);
}

void run(const Arguments& arguments) {
  const auto& operands = arguments.operands;
  const std::string &file = operands[1],
                    path = arguments.get("output", file == "-" ? "-" : file + ".cpabe");
  require(operands.size() == 3 || (file != "-" && file != "/dev/stdin"),
          "the data is on the standard input, so the policy must be an argument");
  require_harmless(path, {operands[0], file});
  require_consent(arguments, "output", path);
  const auto pub = read_key<bsw::PublicKey>(operands[0]);
  const Backend backend = arguments.backend();
  Input in(file);
  const auto structure =
      bsw::access_structure(operands.size() == 3 ? operands[2] : policy_from_stdin());
  Output out(path, Output::Readers::usual);
  out.before_commit([&] {
    require_consent(arguments, "output", path);  // It may have been made meanwhile.
    keep_old_key(path);
  });
  Rng rng = arguments.rng();
  encrypt_file(pub, structure, backend, in, out, rng);
}

const Command kCommand = {
    "cpabe-enc",
    "[-k] [-o FILE] [--force] PUB FILE [POLICY]",
    "Encrypts FILE for the keys that satisfy POLICY, which is one argument, or else is read from "
    "the\n"
    "standard input. A FILE of - is a pipe.\n\n"
    "  cpabe-enc pub_key report.pdf 'staff and (level >= 5 or 2 of (audit, legal, board))'",
    2,
    3,
    {{'o', "output", "FILE", "by default, FILE.cpabe"}, kForceOption, kKeepOption, kBackendOption},
    run};

}  // namespace
}  // namespace abebench::tools

int main(int argc, char** argv) { return abebench::tools::kCommand.main(argc, argv); }
