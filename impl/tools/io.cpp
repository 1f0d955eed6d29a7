#include "tools/io.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <random>
#include <system_error>

namespace abebench::tools {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result checked(Result result, const std::string& name) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), name);
  return result;
}

// Repeats readv or writev until the pieces are done, or the input ends.
size_t transfer(ssize_t (*call)(int, const iovec*, int), int file, Pieces pieces,
                const std::string& name) {
  std::vector<iovec> all;
  for (const auto piece : pieces) {
    if (!piece.empty()) all.push_back({piece.data(), piece.size()});
  }
  size_t total = 0;
  for (std::span rest(all); !rest.empty();) {
    const ssize_t result = call(file, rest.data(), rest.size());
    if (result < 0 && errno == EINTR) continue;
    size_t done = checked(result, name);
    if (done == 0) break;
    total += done;
    for (; !rest.empty() && done >= rest[0].iov_len; rest = rest.subspan(1))
      done -= rest[0].iov_len;
    if (done > 0) rest[0] = {static_cast<char*>(rest[0].iov_base) + done, rest[0].iov_len - done};
  }
  return total;
}

// Links are followed, also to a file that is not there yet.
fs::path resolve(fs::path path) {
  std::error_code ignored;
  for (int depth = 0; depth < 40 && fs::is_symlink(path, ignored); ++depth)
    path = path.parent_path() / fs::read_symlink(path);
  return fs::absolute(path, ignored);
}

fs::path draft_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / (".cpabe-" + std::to_string(random()) + std::to_string(random()));
}

// A pipe or a terminal has nothing to flush, and says so with EINVAL.
void flush(const Descriptor& file, const std::string& name) {
  if (fsync(file.get()) < 0 && errno != EINVAL) checked(-1, name);
}

std::string link_to(const Descriptor& file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Input::Input(const std::string& path)
    : name_(path == "-" ? "the standard input" : path),
      file_(checked(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY), name_)) {}

size_t Input::read(Pieces pieces) { return transfer(readv, file_.get(), pieces, name_); }

// Grows the buffer in steps, so that a false size in a damaged file cannot cause a huge allocation.
Bytes Input::read(size_t most) {
  Bytes bytes;
  for (size_t wanted = 0; bytes.size() == wanted && wanted < most;) {
    const size_t had = bytes.size();
    bytes.resize(wanted = std::min(most, 2 * had + 4096));
    bytes.resize(had + read(std::array{std::span(bytes).subspan(had)}));
  }
  return bytes;
}

Output::Output(const std::string& path, Readers readers, Sync sync)
    : name_(path == "-" ? "the standard output" : path), sync_(sync) {
  if (path == "-" || path == "/dev/stdout") {
    file_.reset(checked(dup(STDOUT_FILENO), name_));
    struct stat shown;
    if (readers == Readers::owner && fstat(file_.get(), &shown) == 0 && S_ISREG(shown.st_mode))
      checked(fchmod(file_.get(), 0600), name_);
    return;
  }
  struct stat old;
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && (errno != ENOENT || path.empty() || path.ends_with('/'))) checked(-1, name_);
  if (exists && !S_ISREG(old.st_mode)) {
    file_.reset(checked(open(path.c_str(), O_WRONLY), name_));
    return;
  }
  if (exists) checked(access(path.c_str(), W_OK), name_);

  // A file with no name leaves nothing behind even if we are killed. Not every file system has
  // them.
  target_ = resolve(path);
  const mode_t mode = readers == Readers::owner ? 0600 : exists ? old.st_mode & 0777 : 0666;
  file_.reset(open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY, mode));
  if (file_.get() >= 0 && access(link_to(file_).c_str(), F_OK) == 0) return;
  const fs::path draft = draft_beside(target_);
  file_.reset(checked(open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY, mode), name_));
  draft_ = draft;
}

Output::~Output() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Output::write(Pieces pieces) { transfer(writev, file_.get(), pieces, name_); }

void Output::commit() {
  if (sync_ == Sync::yes) flush(file_, name_);
  if (target_.empty()) return;
  checked(close(checked(dup(file_.get()), name_)), name_);  // A network file system reports here.
  if (before_commit_) before_commit_();
  if (draft_.empty()) {
    const fs::path draft = draft_beside(target_);
    checked(linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW),
            name_);
    draft_ = draft;
  }
  checked(rename(draft_.c_str(), target_.c_str()), name_);
  draft_.clear();
  // A folder that can be written but not read cannot be opened to be synced.
  if (sync_ == Sync::yes && access(target_.parent_path().c_str(), R_OK) == 0)
    sync_to_disk(target_.parent_path());
}

void print(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  Output("-", Output::Readers::usual).write(Bytes(bytes.begin(), bytes.end()));
}

void sync_to_disk(const fs::path& path) {
  flush(Descriptor(checked(open(path.c_str(), O_RDONLY), path)), path);
}

bool overwrites(const std::string& output, const std::string& input) {
  const auto look = [](const std::string& path, int standard, struct stat& found) {
    return (path == "-" ? fstat(standard, &found) : stat(path.c_str(), &found)) == 0;
  };
  struct stat a, b;
  if (look(output, STDOUT_FILENO, a) && look(input, STDIN_FILENO, b))
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
  std::error_code failed;
  return output != "-" &&
         fs::weakly_canonical(resolve(output), failed) ==
             fs::weakly_canonical(resolve(input), failed) &&
         !failed;
}

}  // namespace abebench::tools
