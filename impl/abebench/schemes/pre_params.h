// The parameters of the two schemes in the re-encryption paper: Polyakov, Rohloff, Sahu and
// Vaikuntanathan, "Fast Proxy Re-Encryption for Publish/Subscribe Systems" (2017).
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "abebench/core/envelope.h"
#include "abebench/core/rng.h"
#include "abebench/ring/ring.h"
#include "abebench/sampling/gaussian.h"
#include "abebench/schemes/message.h"
#include "abebench/schemes/stored.h"

namespace abebench {

// Checked for range only: whether q is large enough to decrypt is the parameter solver's question.
// Keys and ciphertexts refer to the ring, so it must outlive them.
class PreParams {
 public:
  static constexpr uint64_t kMaxPlaintextModulus = uint64_t{1} << 32;
  static constexpr double kMaxSigma = 0x1p20;  // Keeps p e + m within a word.

  struct Literal {
    uint64_t p = 2;    // The plaintext modulus: below q and coprime to it.
    int r = 1;         // The relinearisation window, in bits.
    double sigma = 4;  // Of the errors.
  };

  // Throws InvalidArgument.
  PreParams(std::shared_ptr<const Ring> ring, Literal literal);

  const Ring& ring() const { return *ring_; }
  int64_t p() const { return literal_.p; }
  int window() const { return literal_.r; }
  size_t digits() const { return gadget_.size(); }
  // (2^r)^i for each digit i.
  const std::vector<Poly>& gadget() const { return gadget_; }
  size_t table_bytes() const;
  // What a stored object must have been made for.
  std::string description() const;

  // For a fresh e from the error distribution: e, p e, and p e + m. The last throws InvalidArgument
  // unless m is a Message.
  Poly noise(Rng& rng) const;
  Poly scaled_noise(Rng& rng) const;
  Poly scaled_noise_plus(const Message& m, Rng& rng) const;

  // Any list of elements in a frame, and back. An object with a list of fields needs neither.
  Bytes write(std::string_view kind, std::initializer_list<std::span<const Poly>> parts) const;
  std::vector<Poly> read(std::string_view kind, size_t count, std::span<const std::byte> in) const;

 private:
  std::shared_ptr<const Ring> ring_;
  Literal literal_;
  Gaussian errors_;
  std::vector<Poly> gadget_;
};

namespace formats {

// One element for each digit of the gadget.
struct PerDigit {
  static void write(const PreParams&, Writer& out, std::span<const Poly> list) {
    out.elements(list);
  }
  static std::vector<Poly> read(const PreParams& params, Reader& in) {
    return in.elements(params.digits());
  }
};

}  // namespace formats
}  // namespace abebench
