#include "driver/toolkit/files.h"

#include <cstring>

#include "abebench/cuda/device.h"
#include "driver/checks/kem.h"
#include "tools/encrypted_file.h"

namespace abebench::driver {
namespace {

namespace fs = std::filesystem;
using tools::Input, tools::Output, tools::kChunkBytes;

// Long enough for a second chunk.
constexpr size_t kSampleBytes = kChunkBytes + 100;

// A large one is flushed, so that its way to the disk disturbs no later time.
void write_file(const std::string& path, size_t size, Rng& rng) {
  Output out(path, Output::Readers::usual,
             size > (100 << 20) ? Output::Sync::yes : Output::Sync::no);
  for (size_t at = 0; at < size; at += kChunkBytes) {
    Bytes piece(std::min(kChunkBytes, size - at));
    rng.fill(piece);
    out.write(std::move(piece));
  }
  out.commit();
}

// With a cipher, whether it takes the first file to the second, from the counter 0.
bool same_contents(const std::string& first, const std::string& second, Ctr* cipher = nullptr) {
  if (!fs::exists(second) || fs::file_size(first) != fs::file_size(second)) return false;
  Input one(first), other(second);
  Bytes a(kChunkBytes), b(kChunkBytes);
  for (size_t at = 0, size; (size = one.read(std::array{std::span(a)})) > 0; at += size) {
    other.read(std::array{std::span(b)});
    if (cipher) cipher->apply(advanced({}, at / sizeof(AesBlock)), a, a);
    if (std::memcmp(a.data(), b.data(), size) != 0) return false;
  }
  return true;
}

// With its default of 8 KB, openssl enc spends much of its time in system calls.
constexpr const char* kOpenSslBuffer = "262144";

class FileBench {
 public:
  FileBench(Job& job, const char* purpose)
      : job_(job),
        rng_(job.stream(purpose)),
        suite_{pairing::parse_curve(job.text("curve")), notion_of(job)},
        bytes_(job.integer("bytes", 0, int64_t{1} << 40)),
        via_(job.choice("via", {"library", "commands", "installed"})) {
    for (int64_t i = job.integer("attributes", 1, policy::kMaxLeaves); i > 0; --i) {
      attributes_.push_back('a' + std::to_string(attributes_.size() + 1));
      policy_.append(attributes_.back()).append(i > 1 ? " and " : "");
    }
    if (job.backend == Backend::cuda)
      job.device = cuda::device_name();
    else
      require_available(job.backend);
  }

  Json measure(WrapToolkit wrap) {
    toolkit_ = wrap(via_ == "library"    ? library()
                    : via_ == "commands" ? command_toolkit(folder_, suite_, job_.backend)
                                         : installed_toolkit(folder_, suite_, job_.backend));
    if (job_.round == 0) check_refusals();  // Every round would find the same.
    write_file(plain_, bytes_, rng_);
    const Stopwatch watch;
    for (size_t pass = 0; report_.passed() && (pass < 2 || (pass <= Report::kSamples &&
                                                            watch.ns() < 1e9 * job_.budget_s));
         ++pass) {
      std::optional<NoWaits> warm_up;
      if (pass == 0) warm_up.emplace();
      for (const auto& [op, usage] : round_trip()) {
        if (pass > 0) record(op, usage);
      }
    }
    return report_.finish();
  }

  void vectors(const Emit& emit) {
    toolkit_ = library();
    toolkit_->keygen(attributes_, key_);
    const auto hex = [](const std::string& path) { return to_hex(Input(path).read(SIZE_MAX)); };
    emit({{"params", job_.params()}});
    for (int64_t trial = 0; trial < job_.count; ++trial) {
      write_file(plain_, std::min(bytes_, kSampleBytes), rng_);
      toolkit_->encrypt(policy_, plain_, sealed_);
      Input in(sealed_);
      const Bytes secret = file_secret(tools::read_key<bsw::PublicKey>(folder_ / "public"),
                                       tools::read_key<bsw::SecretKey>(key_), in);
      emit({{"plaintext", hex(plain_)}, {"m", to_hex(secret)}, {"file", hex(sealed_)}});
    }
  }

 private:
  std::unique_ptr<Toolkit> library() const {
    return library_toolkit(folder_, suite_, job_.backend, job_.stream("toolkit"));
  }

  void check_refusals() {
    const NoWaits no_waits;
    const auto refuses = [&] {
      return !toolkit_->decrypt(key_, sealed_, opened_) && !fs::exists(opened_);
    };
    write_file(plain_, kSampleBytes, rng_);
    toolkit_->encrypt(policy_, plain_, sealed_);
    std::vector<std::string> almost = attributes_;
    almost.back() = "other";
    toolkit_->keygen(almost, key_);
    report_.check("policy_test", refuses(),
                  "a key that fails the policy must be refused, with no output");
    toolkit_->keygen(attributes_, key_);
    fs::resize_file(sealed_, fs::file_size(sealed_) - 1);
    report_.check("damage", refuses(), "a file that is cut short must be refused, with no output");
  }

  // Each program's last output is removed just before it runs, off the clock. All three then write
  // a new file into pages that were just freed; in a virtual machine, others can cost twice as
  // much.
  std::map<std::string, Usage> round_trip() {
    fs::remove(sealed_);
    std::map<std::string, Usage> used = {{"keygen", toolkit_->keygen(attributes_, key_)},
                                         {"encrypt", toolkit_->encrypt(policy_, plain_, sealed_)}};
    for (const auto& [name, path] :
         {std::pair{"public_key", folder_ / "public"}, {"secret_key", key_}, {"file", sealed_}})
      report_["sizes"][name] = fs::file_size(path);
    fs::remove(opened_);
    const auto decrypted = toolkit_->decrypt(key_, sealed_, opened_);
    report_.check("timed_outputs", decrypted && same_contents(plain_, opened_),
                  "every file must decrypt to what it was");
    if (decrypted) used.emplace("decrypt", *decrypted);
    if (const auto openssl = via_ != "library" ? run_openssl() : std::nullopt)
      used.emplace("openssl_enc", *openssl);
    return used;
  }

  // Nothing if it is not installed. Our commands sync their output, so its time includes that too.
  std::optional<Usage> run_openssl() {
    AesBlock key;
    rng_.fill(key);
    fs::remove(theirs_);
    auto usage =
        run_program({"openssl", "enc", "-aes-128-ctr", "-K", to_hex(key), "-iv", to_hex(AesBlock{}),
                     "-in", plain_, "-out", theirs_, "-bufsize", kOpenSslBuffer});
    if (!usage) return std::nullopt;
    const Stopwatch watch;
    tools::sync_to_disk(theirs_);
    tools::sync_to_disk(fs::path(theirs_).parent_path());
    usage->ns += watch.ns();
    report_.check("timed_outputs", same_contents(plain_, theirs_, openssl_ctr(key).get()),
                  "openssl enc must be AES-CTR");
    return usage;
  }

  void record(const std::string& op, const Usage& usage) {
    report_.add_sample(op, usage.ns, usage.reading);
    for (const auto& [phase, ns] : usage.phases_ns)
      report_.add_sample(op + "_" + phase, ns, usage.reading);
    if (usage.peak_rss_bytes > 0)
      report_["command_rss_bytes"][op] = peaks_[op] = std::max(peaks_[op], usage.peak_rss_bytes);
  }

  Job& job_;
  Report report_;
  Rng rng_;
  Suite suite_;
  size_t bytes_;
  std::string via_;
  std::vector<std::string> attributes_;
  std::string policy_;
  Scratch folder_;
  const std::string key_ = folder_ / "key", plain_ = folder_ / "plain",
                    sealed_ = folder_ / "sealed", opened_ = folder_ / "opened",
                    theirs_ = folder_ / "theirs";
  std::unique_ptr<Toolkit> toolkit_;
  std::map<std::string, size_t> peaks_;
};

}  // namespace

Json measure_files_with(Job& job, WrapToolkit wrap) {
  return FileBench(job, "measure").measure(wrap);
}
void file_vectors(Job& job, const Emit& emit) { FileBench(job, "vectors").vectors(emit); }

Scheme cpabe_file_tasks() { return {measure_files<Files>, file_vectors}; }

}  // namespace abebench::driver
