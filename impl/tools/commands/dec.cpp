#include "tools/command.h"
#include "tools/encrypted_file.h"

namespace abebench::tools {
namespace {

std::string stripped(const std::string& file) {
  if (file == "-") return file;
  if (std::filesystem::path(file).extension() != ".cpabe")
    throw InvalidArgument(file + " does not end in .cpabe; name the output with -o");
  return std::filesystem::path(file).replace_extension();
}

void run(const Arguments& arguments) {
  const auto& operands = arguments.operands;
  const std::string path =
      arguments.has("output") ? arguments.options.at("output") : stripped(operands[2]);
  require_harmless(path, operands);
  require_consent(arguments, "output", path);
  const auto pub = read_key<bsw::PublicKey>(operands[0]);
  const auto key = read_key<bsw::SecretKey>(operands[1]);
  if (!same_authority(key, pub))
    throw WrongKey(operands[1] + " was issued by another authority than that of " + operands[0]);
  const Backend backend = arguments.backend();
  Input in(operands[2]);
  Output out(path, Output::Readers::owner);
  out.before_commit([&] {
    require_consent(arguments, "output", path);  // It may have been made meanwhile.
    keep_old_key(path);
  });
  decrypt_file(pub, key, backend, in, out);
}

const Command kCommand = {
    "cpabe-dec",
    "[-k] [-o FILE] [--force] PUB PRIV FILE",
    "Decrypts FILE, if the private key satisfies its policy. A FILE of - is a pipe.\n\n"
    "  cpabe-dec pub_key sara_key report.pdf.cpabe",
    3,
    3,
    {{'o', "output", "FILE", "by default, FILE without .cpabe"},
     kForceOption,
     kKeepOption,
     kBackendOption},
    run};

}  // namespace
}  // namespace abebench::tools

int main(int argc, char** argv) { return abebench::tools::kCommand.main(argc, argv); }
