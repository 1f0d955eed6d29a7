#include "tools/chunks.h"

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"

namespace abebench::tools {
namespace {

constexpr size_t kTagBytes = sizeof(AesBlock), kStoredBytes = kTagBytes + kChunkBytes;

// A few chunks at a time: as many as stay in a CPU's cache, or keep a GPU's streams busy.
class Batch {
 public:
  Batch(const BodyKeys& keys, Backend backend)
      : ctr_(ctr_on(backend, keys.cipher)),
        mac_(keys.mac),
        tags_(backend == Backend::cuda ? 192 : 4),
        room_(ctr_->allocate(tags_.size() * kChunkBytes)),
        data_(room_.get(), tags_.size() * kChunkBytes) {}

  std::span<std::byte> data() const { return data_; }
  void shrink(size_t bytes) { data_ = data_.first(bytes); }
  bool is_last() const { return data_.size() < tags_.size() * kChunkBytes; }
  size_t chunks() const { return std::min(tags_.size(), data_.size() / kChunkBytes + 1); }
  void next() { first_ += tags_.size(); }

  // As in the file: each tag, and then its chunk.
  std::vector<std::span<std::byte>> stored() {
    std::vector<std::span<std::byte>> pieces;
    for (size_t i = 0; i < chunks(); ++i) pieces.insert(pieces.end(), {tags_[i], chunk(i)});
    return pieces;
  }

  void apply_cipher() {
    ctr_->apply(advanced({}, first_ * (kChunkBytes / sizeof(AesBlock))), data_, data_);
  }

  void sign() {
    for (size_t i = 0; i < chunks(); ++i) tags_[i] = tag(i);
  }

  void verify() {
    for (size_t i = 0; i < chunks(); ++i) {
      if (same_tag(tags_[i], tag(i))) continue;
      throw FormatError("the file is damaged: it was changed, cut short or extended after byte " +
                        std::to_string((first_ + i) * kChunkBytes) + " of its contents");
    }
  }

 private:
  std::span<std::byte> chunk(size_t i) const {
    return data_.subspan(i * kChunkBytes, std::min(kChunkBytes, data_.size() - i * kChunkBytes));
  }

  // The nonce holds the chunk's index and a flag for the last chunk, so chunks cannot be moved or
  // cut off unnoticed.
  AesBlock tag(size_t i) {
    AesBlock nonce = advanced({}, first_ + i);
    nonce[7] = std::byte{chunk(i).size() < kChunkBytes};
    return mac_.tag(std::span(nonce).last<12>(), chunk(i));
  }

  std::unique_ptr<Ctr> ctr_;
  Gmac mac_;
  std::vector<AesBlock> tags_;
  std::shared_ptr<std::byte[]> room_;
  std::span<std::byte> data_;
  uint64_t first_ = 0;
};

}  // namespace

std::unique_ptr<Ctr> ctr_on(Backend backend, const AesBlock& key) {
  if (backend == Backend::cuda) return cuda::ctr(key, cuda::kCtrPieceBytes);
  require_available(backend);
  return backend == Backend::portable ? software_ctr(key) : openssl_ctr(key);
}

void encrypt_body(const BodyKeys& keys, Backend backend, Input& in, Output& out,
                  PhaseClock& clock) {
  Batch batch(keys, backend);
  clock.charge(&Phases::cipher);
  for (; !batch.is_last(); batch.next()) {
    batch.shrink(in.read(std::array{batch.data()}));
    clock.charge(&Phases::read);
    batch.apply_cipher();
    batch.sign();
    clock.charge(&Phases::cipher);
    out.write(batch.stored());
    clock.charge(&Phases::write);
  }
}

void decrypt_body(const BodyKeys& keys, Backend backend, Input& in, Output& out,
                  PhaseClock& clock) {
  Batch batch(keys, backend);
  clock.charge(&Phases::cipher);
  for (; !batch.is_last(); batch.next()) {
    const size_t size = in.read(batch.stored()), whole = size / kStoredBytes,
                 rest = size % kStoredBytes;
    if (whole < batch.chunks()) {
      if (rest < kTagBytes) throw FormatError("the file is damaged: it was cut short or extended");
      batch.shrink(whole * kChunkBytes + rest - kTagBytes);
    }
    clock.charge(&Phases::read);
    batch.verify();
    batch.apply_cipher();
    clock.charge(&Phases::cipher);
    out.write(std::array{batch.data()});
    clock.charge(&Phases::write);
  }
}

}  // namespace abebench::tools
