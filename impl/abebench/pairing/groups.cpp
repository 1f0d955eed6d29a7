#include "abebench/pairing/groups.h"

#include <sys/auxv.h>

#include <algorithm>
#include <string>

#include "abebench/core/error.h"
#include "abebench/core/hash.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace abebench::pairing {

// Each is in its back end's folder.
const Groups& portable_groups(Curve curve);
const Groups& x86_groups(Curve curve);
const Groups& ifma_groups(Curve curve);
const Groups& neon_groups(Curve curve);

std::vector<Backend> Groups::backends() {
  std::vector<Backend> all = {Backend::portable};
#if defined(__x86_64__)
  static const bool has_adx = [] {  // A virtual machine takes microseconds to answer.
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_BMI2) && (b & bit_ADX) &&
           __builtin_cpu_supports("avx2");
  }();
  if (has_adx) all.push_back(Backend::avx2);
  if (has_adx && has_ifma()) all.push_back(Backend::avx512);
#elif defined(__aarch64__)
  // One 64-bit product beats two of 32 bits, so the NEON paper's method is the slower here.
  all.insert(all.begin(), Backend::neon);
#elif defined(__arm__)
  if (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) all.push_back(Backend::neon);
#endif
  return all;
}

const Groups& Groups::of(Curve curve, Backend backend) {
  if (backend == Backend::cuda) throw Unavailable("pairings have no cuda back end");
  if (backend == Backend::avx512 && !has_ifma())
    throw Unavailable("the avx512 back end of the pairings needs a CPU with IFMA");
  if (std::ranges::count(backends(), backend) == 0)
    throw Unavailable("this CPU cannot run the " + std::string(name_of(backend)) + " back end");
#if defined(__x86_64__)
  if (backend == Backend::avx2) return x86_groups(curve);
  if (backend == Backend::avx512) return ifma_groups(curve);
#elif defined(__aarch64__) || defined(__arm__)
  if (backend == Backend::neon) return neon_groups(curve);
#endif
  return portable_groups(curve);
}

// These two serve a user's own subclass, which takes its points from one of our back ends.
std::vector<G1> Groups::hash_to_curve(std::string_view tag,
                                      std::span<const std::string> messages) const {
  std::vector<G1> points = of(curve()).hash_to_curve(tag, messages);
  for (G1& point : points) point = g1().decode(point.group->encode(point));
  return points;
}

G2 Groups::hash_to_twist(std::string_view tag, std::string_view message) const {
  const G2 point = of(curve()).hash_to_twist(tag, message);
  return g2().decode(point.group->encode(point));
}

Scalar Groups::hash_to_scalar(std::string_view tag, std::string_view message) const {
  std::array<std::byte, 48> bytes;
  expand_message_xmd(tag, message, bytes);
  const auto half = [&](size_t first) {
    std::array<std::byte, Scalar::kSize> padded{};
    std::copy_n(&bytes[first], 24, &padded[8]);
    return Scalar::decode(curve(), padded);
  };
  const Scalar root = scalar(int64_t{1} << 48), square = root * root;
  return half(0) * square * square + half(24);
}

}  // namespace abebench::pairing
