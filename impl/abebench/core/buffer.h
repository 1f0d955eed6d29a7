// Storage for vector kernels: aligned to a cache line, and zeroed on release but not on allocation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "abebench/core/secret.h"
#include "abebench/core/wipe.h"

namespace abebench {

template <class T>
  requires std::is_trivial_v<T>
class Buffer {
 public:
  Buffer() = default;
  // The contents start out unspecified. Over-allocating is faster than glibc's aligned allocation.
  explicit Buffer(size_t size) : block_(new std::byte[size * sizeof(T) + kAlignment]), size_(size) {
    const auto address = reinterpret_cast<uintptr_t>(block_.get());
    data_ = reinterpret_cast<T*>(block_.get() + (-address & (kAlignment - 1)));
  }
  Buffer(size_t size, T value) : Buffer(size) { std::fill_n(data_, size, value); }
  Buffer(const Buffer& other) : Buffer(other.size_) {
    if (size_ != 0) std::memcpy(data_, other.data_, size_ * sizeof(T));
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (size_ != 0 && !is_public_) wipe(data_, size_ * sizeof(T));
  }

  // Saves the time of zeroing. In: it holds no secret, now or later. Copies are zeroed as usual.
  void mark_public() { is_public_ = true; }

  size_t size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t i) { return data_[i]; }
  const T& operator[](size_t i) const { return data_[i]; }
  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(data_, size_)); }
  std::span<const std::byte> bytes() const { return std::as_bytes(std::span(data_, size_)); }

  // Compares, and reveals only whether the two are equal.
  friend bool operator==(const Buffer& a, const Buffer& b) {
    return a.size_ == b.size_ && same_bytes(a.data_, b.data_, a.size_ * sizeof(T));
  }

 private:
  static constexpr size_t kAlignment = 64;

  void swap(Buffer& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(is_public_, other.is_public_);
  }

  std::unique_ptr<std::byte[]> block_;
  T* data_ = nullptr;
  size_t size_ = 0;
  bool is_public_ = false;
};

}  // namespace abebench
