// The vector back ends, and which of them this machine can run.
#pragma once

#include <string_view>
#include <vector>

namespace abebench {

enum class Backend { portable, avx2, avx512, neon, cuda };

std::string_view name_of(Backend backend);
// Throws InvalidArgument for an unknown name.
Backend parse_backend(std::string_view name);

// Slowest first. Never empty.
std::vector<Backend> available_backends();
inline Backend best_backend() { return available_backends().back(); }
// Throws Unavailable, with the reason, unless this machine can run `backend`.
void require_available(Backend backend);
// Whether this CPU has 52-bit integer products, which the avx512 back end then uses.
bool has_ifma();

// Kernels are compiled once per back end, each into the namespace of that name. A layer declares
// an entry point in all of them with the first macro, and picks one with the second.
#define ABEBENCH_DECLARE_KERNEL(...) \
  namespace portable {               \
  __VA_ARGS__;                       \
  }                                  \
  namespace avx2 {                   \
  __VA_ARGS__;                       \
  }                                  \
  namespace avx512 {                 \
  __VA_ARGS__;                       \
  }                                  \
  namespace neon {                   \
  __VA_ARGS__;                       \
  }

#if defined(__x86_64__)
#define ABEBENCH_KERNEL(backend, name)                                     \
  (require_available(backend), (backend) == Backend::avx512 ? avx512::name \
                               : (backend) == Backend::avx2 ? avx2::name   \
                                                            : portable::name)
#elif defined(__aarch64__)
#define ABEBENCH_KERNEL(backend, name) \
  (require_available(backend), (backend) == Backend::neon ? neon::name : portable::name)
#else
#define ABEBENCH_KERNEL(backend, name) (require_available(backend), portable::name)
#endif

}  // namespace abebench
