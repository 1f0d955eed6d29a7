// Encrypted files, as cpabe-show and cpabe-dec read them. A reader throws FormatError or WrongKey,
// and no file decrypts but those that were encrypted.
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "tools/description.h"
#include "tools/encrypted_file.h"

namespace abebench::fuzz {
namespace {

using namespace tools;

struct Recipient {
  PublicKey pub;
  PrivateKey key;
  Bytes file;
};

std::vector<Recipient> recipients;

void add_recipient(const std::filesystem::path& folder, const char* file) {
  recipients.push_back({read_key<bsw::PublicKey>(folder / "pub_key"),
                        read_key<bsw::SecretKey>(folder / "priv_key"), read_file(folder / file)});
  add_seed(recipients.back().file);
}

// Whether read(Input&) takes a file with these bytes.
bool is_accepted(const Bytes& bytes, auto read) try {
  const Descriptor memory(memfd_create("input", 0));
  expect(write(memory.get(), bytes.data(), bytes.size()) == std::ssize(bytes), "there is room");
  Input in("/proc/self/fd/" + std::to_string(memory.get()));
  read(in);
  return true;
} catch (const FormatError&) {
  return false;
} catch (const WrongKey&) {
  return false;
}

bool decrypts(const Recipient& recipient, const Bytes& file) {
  return is_accepted(file, [&](Input& in) {
    Output out("/dev/null", Output::Readers::usual, Output::Sync::no);
    decrypt_file(recipient.pub, recipient.key, best_backend(), in, out);
  });
}

}  // namespace

void set_up() {
  add_recipient(FIXTURES "/toolkit-cca", "file.cpabe");
  add_recipient(FIXTURES "/toolkit-v1/misleading", "file.cpabe");
  add_recipient(FIXTURES "/toolkit-v1/bn254", "zeros.cpabe");  // It has two chunks.
  for (const Recipient& each : recipients) expect(decrypts(each, each.file), "the seeds decrypt");
}

void try_input(Bytes input) {
  constexpr size_t kSizeAt = 8, kHeaderAt = 12;
  if (input.size() >= kHeaderAt) {
    const size_t size = ByteReader(View(input).subspan(kSizeAt)).count();
    if (size <= input.size() - kHeaderAt) repair(std::span(input).subspan(kHeaderAt, size));
  }
  is_accepted(input, [](Input& in) { describe(in); });
  for (const Recipient& each : recipients)
    expect(input == each.file || !decrypts(each, input), "no changed file decrypts");
}

}  // namespace abebench::fuzz
