#include "driver/toolkit/aes.h"

#include <cstring>

#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "driver/timing/report.h"
#include "tools/chunks.h"

namespace abebench::driver {
namespace {

constexpr size_t kBlock = sizeof(AesBlock), kVectorBytes = 1000;

using View = std::span<const std::byte>;

bool is_chained(Job& job) { return job.choice("cipher", {"ctr", "software-cbc"}) != "ctr"; }

// The GPU CP-ABE paper's baseline, behind the same interface: the counter is its IV.
struct SoftwareCbc final : Ctr {
  explicit SoftwareCbc(const AesBlock& key) : key(key) {}
  void apply(const AesBlock& iv, View in, std::span<std::byte> out) override {
    software_cbc(key, iv, in, out);
  }

  AesBlock key;
};

class AesBench {
 public:
  AesBench(Job& job, const char* purpose, MakeCtr make)
      : job_(job),
        rng_(job.stream(purpose)),
        bytes_(job.integer("bytes", 1, int64_t{1} << 40)),
        chained_(is_chained(job)),
        key_(random_block()) {
    if (chained_) {
      if (job.backend_given && job.backend != Backend::portable)
        throw Unavailable("software CBC has only the portable back end");
      job.backend = Backend::portable;
    }
    if (job.backend == Backend::cuda) job.device = cuda::device_name();
    cipher_ = make(job, key_);
  }

  Json measure() {
    const Bytes sample = random_bytes(100 * kBlock);
    for (const size_t ones : {4, 8, 16}) {
      AesBlock counter = random_block();
      std::fill(counter.end() - ones, counter.end(), std::byte{0xff});
      counter.back() = std::byte{0xe0};
      Bytes out(sample.size());
      cipher_->apply(counter, sample, out);
      report_.check("definition", is_right(counter, sample, out),
                    "the output must follow from single AES blocks, across the counter's carries");
    }
    const size_t size = padded(bytes_);
    const auto plain = cipher_->allocate(size), hidden = cipher_->allocate(size);
    const std::span in(plain.get(), size), out(hidden.get(), size);
    rng_.fill(in);
    time("encrypt", *cipher_, in, out, std::identity());
    if (job_.device) {
      // In large pieces, so that the launches do not count.
      const auto device =
          cuda::ctr(key_, std::min<size_t>((bytes_ + kBlock - 1) / kBlock * kBlock, 128 << 20));
      time("encrypt_kernels", *device, in, out, [&](double) { return device->kernel_ns(); });
      const Bytes pageable_in(in.begin(), in.end());
      Bytes pageable_out(size);
      time("encrypt_pageable", *cipher_, pageable_in, pageable_out, std::identity());
    }
    return report_.finish();
  }

  void vectors(const Emit& emit) {
    emit({{"params", job_.params()}, {"key", to_hex(key_)}});
    for (int64_t trial = 0; trial < job_.count; ++trial) {
      const AesBlock counter = random_block();
      const Bytes in = random_bytes(std::min(bytes_, kVectorBytes));
      Bytes out(in.size());
      cipher_->apply(counter, in, out);
      emit({{"counter", to_hex(counter)}, {"plaintext", to_hex(in)}, {"ciphertext", to_hex(out)}});
    }
  }

 private:
  AesBlock random_block() {
    AesBlock block;
    rng_.fill(block);
    return block;
  }

  // CBC takes only whole blocks.
  size_t padded(size_t size) const {
    return chained_ ? (size + kBlock - 1) / kBlock * kBlock : size;
  }

  Bytes random_bytes(size_t size) {
    Bytes bytes(padded(size));
    rng_.fill(bytes);
    return bytes;
  }

  // By the mode's definition, from the block cipher alone. With CBC, each output block is the
  // cipher of its input and the block before.
  bool is_right(const AesBlock& counter, View in, View out) const {
    OpenSslCipher aes("AES-128-ECB", key_);
    std::array<std::byte, 256 * kBlock> work{};
    AesBlock next = counter;
    for (size_t at = 0; at < in.size(); at += work.size()) {
      const size_t size = std::min(work.size(), in.size() - at);
      const auto add_input = [&] {
        std::transform(&in[at], &in[at] + size, work.begin(), work.begin(), std::bit_xor());
      };
      for (size_t i = 0; i < size; i += kBlock) {
        std::memcpy(&work[i], next.data(), kBlock);
        if (chained_) {
          std::memcpy(next.data(), &out[at + i], kBlock);
        } else {
          next = advanced(next, 1);
        }
      }
      if (chained_) add_input();
      aes.update(work, work.data());
      if (!chained_) add_input();
      if (std::memcmp(work.data(), &out[at], size) != 0) return false;
    }
    return true;
  }

  void time(const char* op, Ctr& cipher, View in, std::span<std::byte> out, auto reading) {
    report_.time_batches(op, job_.budget_s / (job_.device ? 3 : 1), [&] {
      const AesBlock counter = random_block();
      const Stopwatch watch;
      cipher.apply(counter, in, out);
      return Report::Batch{reading(watch.ns()), 1, is_right(counter, in, out)};
    });
  }

  Job& job_;
  Report report_;
  Rng rng_;
  size_t bytes_;
  bool chained_;
  AesBlock key_;
  std::unique_ptr<Ctr> cipher_;
};

}  // namespace

std::unique_ptr<Ctr> Aes::cipher(Job& job, const AesBlock& key) {
  return is_chained(job) ? std::make_unique<SoftwareCbc>(key) : tools::ctr_on(job.backend, key);
}

Json measure_aes_with(Job& job, MakeCtr make) { return AesBench(job, "measure", make).measure(); }

void aes_vectors(Job& job, const Emit& emit) {
  AesBench(job, "vectors", Aes::cipher).vectors(emit);
}

Scheme aes_ctr_tasks() { return {measure_aes<Aes>, aes_vectors}; }

}  // namespace abebench::driver
