#include "tools/command.h"
#include "tools/description.h"

namespace abebench::tools {
namespace {

void run(const Arguments& arguments) {
  for (const std::string& path : arguments.operands) {
    Input in(path);
    const auto lines = describe(in);
    print(printable(in.name()) + ":\n");
    for (const auto& [title, text] : lines) print("  " + title + ": " + printable(text) + "\n");
  }
}

const Command kCommand = {
    "cpabe-show",
    "FILE...",
    "Shows an encrypted file's policy, a private key's attributes, and the authority of any key.\n"
    "It needs no key, and so cannot tell whether a policy was tampered with.\n\n"
    "  cpabe-show report.pdf.cpabe sara_key",
    1,
    SIZE_MAX,
    {},
    run};

}  // namespace
}  // namespace abebench::tools

int main(int argc, char** argv) { return abebench::tools::kCommand.main(argc, argv); }
