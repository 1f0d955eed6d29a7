#include "tools/command.h"

#include <getopt.h>

#include <csignal>
#include <cstdio>
#include <iomanip>
#include <sstream>

#include "abebench/core/wipe.h"
#include "abebench/cuda/device.h"
#include "tools/keys.h"

namespace abebench::tools {
namespace {

constexpr Option kCommon[] = {
    {'d', "deterministic", nullptr, "use a fixed seed, for debugging; nothing stays secret"},
    {'h', "help", nullptr, "print this message"},
    {'v', "version", nullptr, "print the version"}};

// Carries no message, because getopt has already printed one.
struct BadOption {};

Arguments parse(const std::vector<Option>& options, int argc, char** argv) {
  const auto code = [&](const Option& o) -> int {
    return o.letter ? o.letter : 256 + (&o - options.data());
  };
  std::string letters;
  std::vector<option> names;
  for (const Option& o : options) {
    if (o.letter) letters.append(1, o.letter).append(o.value ? ":" : "");
    names.push_back({o.name, o.value ? required_argument : no_argument, nullptr, code(o)});
  }
  names.push_back({});
  Arguments arguments;
  for (int found;
       (found = getopt_long(argc, argv, letters.c_str(), names.data(), nullptr)) != -1;) {
    const auto known = std::ranges::find(options, found, code);
    if (known == options.end()) throw BadOption();
    if (known->value && *optarg == 0)
      throw InvalidArgument(std::string("--") + known->name + " is empty");
    arguments.options[known->name] = known->value ? optarg : "";
  }
  arguments.operands.assign(argv + optind, argv + argc);
  return arguments;
}

void print_help(const Command& command, const std::vector<Option>& options) {
  std::ostringstream text;
  text << "Usage: " << command.name << ' ' << command.usage << "\n\n"
       << command.description << "\n\n";
  for (const Option& o : options) {
    std::string forms = o.letter ? std::string{'-', o.letter, ',', ' '} : "    ";
    forms.append("--").append(o.name).append(" ").append(o.value ? o.value : "");
    text << "  " << std::left << std::setw(30) << forms << o.help << '\n';
  }
  print(text.str());
}

int fail(const Command& command, const std::string& message, int status) {
  std::fprintf(stderr, "%s: %s\n", command.name, printable(message).c_str());
  return status;
}

}  // namespace

Backend Arguments::backend() const {
  const Backend chosen = has("backend") ? parse_backend(options.at("backend")) : best_backend();
  if (chosen == Backend::cuda)
    cuda::device_name();  // It throws if there is no device.
  else
    require_available(chosen);
  return chosen;
}

int Command::main(int argc, char** argv) const try {
  const struct AtEnd {
    ~AtEnd() { wipe_stack(); }
  } at_end;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like any other.
  std::vector<Option> all = options;
  all.insert(all.end(), std::begin(kCommon), std::end(kCommon));
  const Arguments arguments = parse(all, argc, argv);
  if (arguments.has("help")) {
    print_help(*this, all);
  } else if (arguments.has("version")) {
    print(std::string(name) + " (abebench) " + ABEBENCH_VERSION + "\n");
  } else {
    const size_t count = arguments.operands.size();
    if (count < least_operands || count > most_operands) {
      throw InvalidArgument(std::string(count < least_operands ? "too few" : "too many") +
                            " arguments; usage: " + name + " " + usage);
    }
    if (arguments.has("deterministic"))
      fail(*this, "warning: the seed is fixed, so nothing made now is secret", 0);
    run(arguments);
  }
  return 0;
} catch (const BadOption&) {
  return fail(*this, "see --help", 2);
} catch (const InvalidArgument& error) {
  return fail(*this, error.what(), 2);
} catch (const std::exception& error) {
  return fail(*this, error.what(), 1);
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

void keep_old_key(const std::string& path) {
  if (!holds_key(path)) return;
  std::string kept = path + ".old";
  for (int i = 2; std::filesystem::exists(std::filesystem::symlink_status(kept)); ++i)
    kept = path + ".old" + std::to_string(i);
  Output out(kept, Output::Readers::owner);
  out.write(Input(path).read(SIZE_MAX));
  out.commit();
  std::fprintf(stderr, "the key that was in %s is kept as %s\n", printable(path).c_str(),
               printable(kept).c_str());
}

void require_consent(const Arguments& arguments, const std::string& option,
                     const std::string& output) {
  if (arguments.has(option) || arguments.has("force") || output == "-") return;
  std::error_code absent;
  if (std::filesystem::is_regular_file(output, absent))
    throw InvalidArgument(output + " exists; replace it with --force, or name another with --" +
                          option);
}

void require_harmless(const std::string& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (overwrites(output, input))
      throw InvalidArgument(output + ": the output would overwrite an input; name another with -o");
  }
  if (holds_master_key(output))
    throw InvalidArgument(output +
                          ": the output would overwrite a master key; name another with -o");
}

}  // namespace abebench::tools
