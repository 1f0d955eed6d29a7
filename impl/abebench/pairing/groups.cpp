#include "abebench/pairing/groups.h"

#include <sys/auxv.h>

#include <algorithm>
#include <string>

#include "abebench/core/error.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace abebench::pairing {

// Each is in its back end's folder.
const Groups& portable_groups(Curve curve);
const Groups& x86_groups(Curve curve);
const Groups& neon_groups(Curve curve);

std::vector<Backend> Groups::backends() {
  std::vector<Backend> all = {Backend::portable};
#if defined(__x86_64__)
  static const bool has_adx = [] {  // A virtual machine takes microseconds to answer.
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_BMI2) && (b & bit_ADX);
  }();
  if (has_adx) all.push_back(Backend::avx2);
#elif defined(__aarch64__)
  // One 64-bit product beats two of 32 bits, so the NEON paper's method is the slower here.
  all.insert(all.begin(), Backend::neon);
#elif defined(__arm__)
  if (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) all.push_back(Backend::neon);
#endif
  return all;
}

const Groups& Groups::of(Curve curve, Backend backend) {
  if (backend == Backend::avx512 || backend == Backend::cuda)
    throw Unavailable("pairings have no " + std::string(name_of(backend)) + " back end");
  if (std::ranges::count(backends(), backend) == 0)
    throw Unavailable("this CPU cannot run the " + std::string(name_of(backend)) + " back end");
#if defined(__x86_64__)
  if (backend == Backend::avx2) return x86_groups(curve);
#elif defined(__aarch64__) || defined(__arm__)
  if (backend == Backend::neon) return neon_groups(curve);
#endif
  return portable_groups(curve);
}

}  // namespace abebench::pairing
