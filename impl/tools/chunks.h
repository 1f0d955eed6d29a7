// The body of an encrypted file: AES-128-CTR, and then a GMAC for each chunk.
#pragma once

#include <utility>

#include "abebench/core/aes.h"
#include "abebench/core/backend.h"
#include "tools/io.h"
#include "tools/work_clock.h"

namespace abebench::tools {

// Every chunk is this long but the last, which is shorter and may be empty.
constexpr size_t kChunkBytes = 1 << 16;

// Where the time of one file went, in nanoseconds. `policy` is all the public-key work, and
// `cipher` includes the MAC.
struct Phases {
  double read = 0, policy = 0, cipher = 0, write = 0;
};

class PhaseClock {
 public:
  // Adds the time since the last call to this phase.
  void charge(double Phases::* phase) {
    const int64_t now = work_ns();
    spent_.*phase += now - std::exchange(last_, now);
  }

  const Phases& spent() const { return spent_; }

 private:
  Phases spent_;
  int64_t last_ = work_ns();
};

// `portable` is AES in software, and the CPU's other back ends leave the choice to OpenSSL. Throws
// Unavailable.
std::unique_ptr<Ctr> ctr_on(Backend backend, const AesBlock& key);

// These keys must serve only one file, because every file's counters and nonces start from zero.
struct BodyKeys {
  AesBlock cipher, mac;
};

void encrypt_body(const BodyKeys& keys, Backend backend, Input& in, Output& out, PhaseClock& clock);
// Writes a chunk only once its tag is right. Throws FormatError.
void decrypt_body(const BodyKeys& keys, Backend backend, Input& in, Output& out, PhaseClock& clock);

}  // namespace abebench::tools
