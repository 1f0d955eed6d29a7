// Memory that is zeroed when its owner dies. docs/constant-time.md says what that covers.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

namespace abebench {

// Zeroes the bytes, even where the compiler can see that nothing reads them again.
inline void wipe(void* bytes, size_t size) {
  std::memset(bytes, 0, size);
  asm volatile("" : : "r"(bytes) : "memory");
}

// Zeroes this much of the thread's stack, below the caller's frame. Calls that have returned leave
// their temporaries there.
constexpr size_t kWipedStackBytes = 64 << 10;
void wipe_stack(size_t size = kWipedStackBytes);

// A std::array that is zeroed when it dies.
template <class T, size_t N>
  requires std::is_trivial_v<T>
struct SecretArray : std::array<T, N> {
  SecretArray() = default;
  SecretArray(const std::array<T, N>& values) : std::array<T, N>(values) {}
  SecretArray(T first, std::same_as<T> auto... rest) : std::array<T, N>{first, rest...} {}
  // Not defaulted: GCC 12 crashes on a list of aggregates that have a trivial copy and a
  // destructor.
  SecretArray(const SecretArray& other) noexcept : std::array<T, N>(other) {}
  SecretArray& operator=(const SecretArray&) = default;
  ~SecretArray() { wipe(this->data(), N * sizeof(T)); }
};

// Zeroes each block before it is freed, and so also the blocks that a container outgrows.
template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class Other>
  WipingAllocator(const WipingAllocator<Other>&) {}
  bool operator==(const WipingAllocator&) const = default;

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* block, size_t count) {
    wipe(block, count * sizeof(T));
    std::allocator<T>().deallocate(block, count);
  }
};

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

}  // namespace abebench
