// Wrappers for the CUDA runtime that release what they own, and check every result.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace abebench::cuda {

inline void check(cudaError_t result, const char* action) {
  if (result != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA could not ") + action + ": " +
                             cudaGetErrorString(result));
  }
}

// For destructors, which must not throw. The error stays with the device, so the next check throws.
inline void warn(cudaError_t result) {
  if (result != cudaSuccess) std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(result));
}

// Throws Unavailable if there is no device, or if it cannot run this build's kernels.
cudaDeviceProp properties();

template <auto kRelease>
struct Releaser {
  template <class T>
  void operator()(T* handle) const {
    warn(kRelease(handle));
  }
};

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, size * sizeof(T)), "allocate device memory");
    memory_.reset(static_cast<T*>(memory));
  }
  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) {
    check(cudaMemcpy(get(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice), "copy");
    check(cudaDeviceSynchronize(), "copy");  // Our streams would not wait for it.
  }

  // For memory whose padding is read, though what comes of it is not used.
  static DeviceArray zeros(size_t size) {
    DeviceArray array(size);
    check(cudaMemset(array.get(), 0, size * sizeof(T)), "clear device memory");
    check(cudaDeviceSynchronize(), "clear device memory");
    return array;
  }

  T* get() const { return memory_.get(); }

 private:
  std::unique_ptr<T, Releaser<cudaFree>> memory_;
};

// Host memory that transfers can use while the CPU goes on.
class Pinned {
 public:
  explicit Pinned(size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "pin host memory");
    memory_.reset(static_cast<std::byte*>(memory));
  }

  std::byte* get() const { return memory_.get(); }

 private:
  std::unique_ptr<std::byte, Releaser<cudaFreeHost>> memory_;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "create an event");
    event_.reset(event);
  }

  cudaEvent_t get() const { return event_.get(); }
  void wait() const { check(cudaEventSynchronize(get()), "finish its work"); }
  double ns_since(const Event& start) const {
    wait();
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start.get(), get()), "time its work");
    return 1e6 * ms;
  }

 private:
  std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>> event_;
};

constexpr unsigned kThreads = 256, kWarp = 32;

constexpr size_t parts_of(size_t total, size_t most) { return (total + most - 1) / most; }

// `blocks` by `rows` blocks of threads.
struct Grid {
  // A thread for each of n things in each row. In: n is a power of two.
  static Grid over(size_t n, size_t rows, size_t shared_bytes = 0) {
    const size_t threads = std::min<size_t>(n, kThreads);
    return {n / threads, rows, threads, shared_bytes};
  }

  size_t blocks, rows, threads, shared_bytes;
};

class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }
  void record(const Event& event) const {
    check(cudaEventRecord(event.get(), get()), "record an event");
  }
  void follow(const Event& event) const {
    check(cudaStreamWaitEvent(get(), event.get(), 0), "order its work");
  }
  void wait() const { check(cudaStreamSynchronize(get()), "finish its work"); }
  void copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) const {
    check(cudaMemcpyAsync(to, from, bytes, kind, get()), "copy");
  }

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) const {
    if (grid.shared_bytes > 48 * 1024) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 grid.shared_bytes),
            "reserve shared memory");
    }
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(grid.blocks, grid.rows);
    config.blockDim = dim3(grid.threads);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = get();
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
  }

 private:
  std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>> stream_;
};

}  // namespace abebench::cuda

// All shared memory is this one array, sized at each launch.
extern __shared__ __align__(16) uint64_t shared_words[];
