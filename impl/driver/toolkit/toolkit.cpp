#include "driver/toolkit/toolkit.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/timing/clock.h"
#include "tools/encrypted_file.h"

namespace abebench::driver {
namespace {

namespace fs = std::filesystem;
using namespace tools;

// Its files stay in the page cache, so that its times are the toolkit's and not the disk's.
class Library final : public Toolkit {
 public:
  Library(const Scratch& folder, Suite suite, Backend backend, Rng rng)
      : backend_(backend),
        rng_(std::move(rng)),
        keys_(setup(pairing::Groups::of(suite.curve), suite.notion, rng_)) {
    store(folder / "public", encode(keys_.first));
    store(folder / "master", encode(keys_.second));
  }

  Usage keygen(const std::vector<std::string>& attributes, const std::string& key) override {
    InterferenceMonitor monitor(InterferenceMonitor::Scope::process);
    const Stopwatch watch;
    store(key, encode(tools::keygen(keys_.first, keys_.second, policy::parse_attributes(attributes),
                                    rng_)));
    return {watch.ns(), monitor.finish()};
  }

  Usage encrypt(const std::string& policy, const std::string& in, const std::string& out) override {
    return timed(in, out, [&](Input& input, Output& output) {
      return encrypt_file(keys_.first, bsw::access_structure(policy), backend_, input, output,
                          rng_);
    });
  }

  std::optional<Usage> decrypt(const std::string& key, const std::string& in,
                               const std::string& out) override try {
    const auto secret = read_key<bsw::SecretKey>(key);
    return timed(in, out, [&](Input& input, Output& output) {
      return decrypt_file(keys_.first, secret, backend_, input, output);
    });
  } catch (const WrongKey&) {
    return std::nullopt;
  } catch (const FormatError&) {
    return std::nullopt;
  }

 private:
  static void store(const std::string& path, Bytes bytes) {
    Output out(path, Output::Readers::usual, Output::Sync::no);
    out.write(std::move(bytes));
    out.commit();
  }

  static Usage timed(const std::string& in, const std::string& out, auto run) {
    InterferenceMonitor monitor(InterferenceMonitor::Scope::process);
    const Stopwatch watch;
    Input input(in);
    Output output(out, Output::Readers::usual, Output::Sync::no);
    const auto [read, policy, cipher, write] = run(input, output);
    return {watch.ns(),
            monitor.finish(),
            {{"read", read}, {"policy", policy}, {"cipher", cipher}, {"write", write}}};
  }

  Backend backend_;
  Rng rng_;
  std::pair<PublicKey, MasterKey> keys_;
};

class Commands final : public Toolkit {
 public:
  Commands(const Scratch& folder, Suite suite, Backend backend, fs::path home)
      : home_(std::move(home)),
        pub_(folder / "public"),
        master_(folder / "master"),
        backend_("--backend=" + std::string(name_of(backend))) {
    if (!fs::exists(home_ / "cpabe-setup"))
      throw Unavailable("the cpabe commands are not in " + home_.string());
    std::vector<std::string> words = {home_ / "cpabe-setup",
                                      "-p",
                                      pub_,
                                      "-m",
                                      master_,
                                      "--curve=" + std::string(name_of(suite.curve))};
    if (suite.notion == kem::Notion::cpa) words.push_back("--as-published");
    must(words);
  }

  Usage keygen(const std::vector<std::string>& attributes, const std::string& key) override {
    std::vector<std::string> words = {home_ / "cpabe-keygen", "-o", key, pub_, master_};
    std::filesystem::remove(key);  // Or the command would keep a copy of it.
    words.insert(words.end(), attributes.begin(), attributes.end());
    return must(words);
  }

  Usage encrypt(const std::string& policy, const std::string& in, const std::string& out) override {
    return must({home_ / "cpabe-enc", backend_, "-o", out, pub_, in, policy});
  }

  std::optional<Usage> decrypt(const std::string& key, const std::string& in,
                               const std::string& out) override {
    return run_program({home_ / "cpabe-dec", backend_, "-o", out, pub_, key, in});
  }

 private:
  static Usage must(const std::vector<std::string>& words) {
    if (const auto usage = run_program(words)) return *usage;
    throw std::runtime_error(fs::path(words[0]).filename().string() + " failed; is there room in " +
                             fs::temp_directory_path().string() + "?");
  }

  fs::path home_;
  std::string pub_, master_, backend_;
};

}  // namespace

Scratch::Scratch() : path_(fs::temp_directory_path() / "abebench-XXXXXX") {
  if (!mkdtemp(path_.data())) throw std::system_error(errno, std::generic_category(), path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::unique_ptr<Toolkit> library_toolkit(const Scratch& folder, Suite suite, Backend backend,
                                         Rng rng) {
  return std::make_unique<Library>(folder, suite, backend, std::move(rng));
}

std::unique_ptr<Toolkit> command_toolkit(const Scratch& folder, Suite suite, Backend backend) {
  return std::make_unique<Commands>(folder, suite, backend,
                                    fs::read_symlink("/proc/self/exe").parent_path());
}

std::unique_ptr<Toolkit> installed_toolkit(const Scratch& folder, Suite suite, Backend backend) {
  const char* home = std::getenv("ABEBENCH_SCRIPTS");
  if (!home) throw Unavailable("the installed commands need the Python package");
  return std::make_unique<Commands>(folder, suite, backend, home);
}

// By fork: after posix_spawn, the child's peak memory would start from this process's.
std::optional<Usage> run_program(const std::vector<std::string>& words) {
  std::vector<char*> argv;
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  InterferenceMonitor monitor(InterferenceMonitor::Scope::child);
  const Stopwatch watch;
  const pid_t child = fork();
  if (child == 0) {
    const int null = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(null, stream);
    execvp(argv[0], argv.data());
    _exit(127);
  }
  if (child > 0) monitor.watch(child);
  // Its time in the queue for a core can be read only until it is reaped.
  siginfo_t ended = {};
  if (child < 0 || waitid(P_PID, child, &ended, WEXITED | WNOWAIT) < 0)
    throw std::system_error(errno, std::generic_category(), words[0]);
  Usage usage{watch.ns(), monitor.finish()};
  usage.reading.away = std::min(queued_ns("/proc/" + std::to_string(child)) / usage.ns, 1.0);
  int status = 0;
  rusage used{};
  if (wait4(child, &status, 0, &used) < 0)
    throw std::system_error(errno, std::generic_category(), words[0]);
  usage.peak_rss_bytes = size_t(used.ru_maxrss) * 1024;
  return status == 0 ? std::optional(usage) : std::nullopt;
}

}  // namespace abebench::driver
