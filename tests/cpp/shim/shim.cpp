#include <cuda_runtime.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <utility>
#include <vector>

constexpr size_t kSharedBytes = 227 * 1024, kSharedGuard = 4096;  // An H100's.
alignas(16) uint64_t shared_words[(kSharedBytes + kSharedGuard) / 8];
dim3 threadIdx, blockIdx, blockDim, gridDim;
shim::Card shim::card;

// A point in a stream, which has a time once the stream gets there.
using Mark = std::shared_ptr<std::chrono::steady_clock::time_point>;

struct CUevent_st {
  Mark mark;
};

struct CUstream_st {
  struct Step {
    Mark after;
    std::function<void()> run;
  };
  std::deque<Step> steps;
};

namespace {

constexpr unsigned char kGarbage = 0xa5;
constexpr size_t kStackBytes = 1 << 16;

struct Allocation {
  unsigned char* pages;
  size_t mapped, counted;
};

struct Fiber {
  [[gnu::noinline]] Fiber() { getcontext(&context); }

  ucontext_t context;
  std::vector<char> stack = std::vector<char>(kStackBytes);
  bool done;
};

std::mt19937 dice(1);
std::vector<CUstream_st*> streams;
std::map<void*, Allocation> allocations;
std::map<void (*)(), size_t> allowances;
size_t live_bytes = 0, peak_bytes = 0;
shim::Traffic traffic;
std::deque<Fiber> fibers;
ucontext_t scheduler;
const std::function<void()>* kernel;

void insist(bool condition, const char* fault) {
  if (condition) return;
  std::fprintf(stderr, "shim: %s\n", fault);
  std::abort();
}

bool is_garbage(const unsigned char* first, const unsigned char* end) {
  return std::all_of(first, end, [](unsigned char byte) { return byte == kGarbage; });
}

bool is_reached(const Mark& mark) { return !mark || mark->time_since_epoch().count() != 0; }

void run_block(size_t shared_bytes) {
  auto* shared = reinterpret_cast<unsigned char*>(shared_words);
  std::memset(shared, kGarbage, shared_bytes + kSharedGuard);
  if (fibers.size() < blockDim.x) fibers.resize(blockDim.x);
  std::vector<unsigned> order;
  for (unsigned i = 0; i < blockDim.x; ++i) {
    Fiber& fiber = fibers[order.emplace_back(i)];
    fiber.done = false;
    fiber.context.uc_stack = {fiber.stack.data(), 0, kStackBytes};
    fiber.context.uc_link = &scheduler;
    void (*thread)() = [] {
      (*kernel)();
      fibers[threadIdx.x].done = true;
    };
    makecontext(&fiber.context, thread, 0);
  }
  for (size_t done = 0; done == 0;) {
    std::ranges::shuffle(order, dice);
    for (const unsigned i : order) {
      threadIdx = {i, 0};
      swapcontext(&scheduler, &fibers[i].context);
      done += fibers[i].done;
    }
    insist(done == 0 || done == order.size(), "only some threads reached a barrier");
  }
  insist(is_garbage(shared + shared_bytes, shared + shared_bytes + kSharedGuard),
         "a write past shared memory");
}

// Gives one stream a long run at a time, since that is when a missing event shows.
template <class Condition>
void run_until(Condition is_met) {
  while (!is_met()) {
    const auto can_step = [](CUstream_st* s) {
      return !s->steps.empty() && is_reached(s->steps.front().after);
    };
    std::ranges::shuffle(streams, dice);
    const auto stream = std::ranges::find_if(streams, can_step);
    insist(stream != streams.end(), "the streams wait for each other");
    for (unsigned left = 1 << dice() % 7; left > 0 && can_step(*stream) && !is_met(); --left) {
      (*stream)->steps.front().run();
      (*stream)->steps.pop_front();
    }
  }
}

void count(size_t bytes, cudaMemcpyKind kind) {
  (kind == cudaMemcpyHostToDevice ? traffic.up : traffic.down) += bytes;
}

cudaError_t allocate(void** memory, size_t bytes, size_t counted) {
  if (live_bytes + counted > shim::card.bytes) return cudaErrorInvalidValue;
  const size_t page = getpagesize(), usable = (bytes / page + 2) * page;
  auto* pages = static_cast<unsigned char*>(
      mmap(nullptr, usable + 64 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages == MAP_FAILED || mprotect(pages, usable, PROT_READ | PROT_WRITE) != 0)
    return cudaErrorInvalidValue;
  std::memset(pages, kGarbage, usable);
  *memory = pages + usable - bytes;
  allocations[*memory] = {pages, usable + 64 * page, counted};
  peak_bytes = std::max(peak_bytes, live_bytes += counted);
  return cudaSuccess;
}

}  // namespace

void __syncthreads() { swapcontext(&fibers[threadIdx.x].context, &scheduler); }

cudaError_t shim::allow_shared(void (*identity)(), size_t bytes) {
  allowances[identity] = bytes;
  return bytes <= kSharedBytes ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t shim::launch(const cudaLaunchConfig_t& config, void (*identity)(),
                         std::function<void()> thread) {
  const dim3 grid = config.gridDim, block = config.blockDim;
  if (grid.x * grid.y * block.x == 0 || grid.y > 65535 || block.x > 1024 || block.y != 1 ||
      config.dynamicSmemBytes > std::max<size_t>(allowances[identity], 48 * 1024)) {
    return cudaErrorInvalidValue;
  }
  config.stream->steps.push_back({nullptr, [=] {
                                    kernel = &thread;
                                    gridDim = grid;
                                    blockDim = block;
                                    std::vector<dim3> blocks;
                                    for (unsigned i = 0; i < grid.x * grid.y; ++i)
                                      blocks.emplace_back(i % grid.x, i / grid.x);
                                    std::ranges::shuffle(blocks, dice);
                                    for (const dim3 index : blocks) {
                                      blockIdx = index;
                                      run_block(config.dynamicSmemBytes);
                                    }
                                  }});
  return cudaSuccess;
}

size_t shim::take_peak_bytes() { return std::exchange(peak_bytes, live_bytes); }
shim::Traffic shim::take_traffic() { return std::exchange(traffic, {}); }

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "invalid value"; }
cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
cudaError_t cudaDriverGetVersion(int* version) { return *version = 0, cudaSuccess; }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  *properties = {"the test shim", kSharedBytes, shim::card.major, shim::card.minor, 2};
  return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) {
  return *value = 0, cudaSuccess;
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, void (*)()) {
  return 10 * shim::card.major + shim::card.minor < 75 ? cudaErrorNoKernelImageForDevice
                                                       : cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  run_until([] { return std::ranges::all_of(streams, [](auto* s) { return s->steps.empty(); }); });
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) { return allocate(memory, bytes, bytes); }
cudaError_t cudaMallocHost(void** memory, size_t bytes) { return allocate(memory, bytes, 0); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaFree(void* memory) {
  cudaDeviceSynchronize();
  const Allocation allocation = allocations.extract(memory).mapped();
  insist(is_garbage(allocation.pages, static_cast<unsigned char*>(memory)),
         "a write before an allocation");
  munmap(allocation.pages, allocation.mapped);
  live_bytes -= allocation.counted;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *total = shim::card.bytes;
  *free = *total - live_bytes;
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  count(bytes, kind);
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  count(bytes, kind);
  stream->steps.push_back({nullptr, [=] { std::memcpy(to, from, bytes); }});
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = streams.emplace_back(new CUstream_st);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  std::erase(streams, stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  run_until([&] { return stream->steps.empty(); });
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  stream->steps.push_back({event->mark, [] {}});
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return *event = new CUevent_st, cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return delete event, cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->mark = std::make_shared<Mark::element_type>();
  stream->steps.push_back(
      {nullptr, [mark = event->mark] { *mark = std::chrono::steady_clock::now(); }});
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  run_until([&] { return is_reached(event->mark); });
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  if (!start->mark || !end->mark || !is_reached(start->mark) || !is_reached(end->mark))
    return cudaErrorInvalidValue;
  *ms = std::chrono::duration<float, std::milli>(*end->mark - *start->mark).count();
  return cudaSuccess;
}
