#include "abebench/core/backend.h"

#include <algorithm>
#include <array>
#include <string>

#include "abebench/core/error.h"

namespace abebench {
namespace {

constexpr std::array<std::string_view, 5> kNames = {"portable", "avx2", "avx512", "neon", "cuda"};

}  // namespace

std::string_view name_of(Backend backend) { return kNames[static_cast<size_t>(backend)]; }

Backend parse_backend(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw InvalidArgument("unknown back end '" + std::string(name) + "'");
  return static_cast<Backend>(found - kNames.begin());
}

std::vector<Backend> available_backends() {
  std::vector<Backend> backends = {Backend::portable};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    backends.push_back(Backend::avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
      backends.push_back(Backend::avx512);
    }
  }
#elif defined(__aarch64__)
  backends.push_back(Backend::neon);
#endif
  return backends;
}

bool has_ifma() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx512ifma");
#else
  return false;
#endif
}

void require_available(Backend backend) {
  if (std::ranges::count(available_backends(), backend) != 0) return;
  if (backend == Backend::cuda) throw Unavailable("this scheme has no cuda back end");
  throw Unavailable("this CPU cannot run the " + std::string(name_of(backend)) + " back end");
}

}  // namespace abebench
