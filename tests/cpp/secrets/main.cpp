// abebench-secrets CHECK BACKEND runs code on poisoned secrets. A checker watches for leaks.
#include "abebench/core/secret.h"
#include "poison.h"

namespace abebench {

void reveal_bytes(void* bytes, size_t size) { unpoison(bytes, size); }

namespace pairing {
const Groups& x86_groups(Curve curve);
const Groups& plain_lane_groups(Curve curve);
}  // namespace pairing

static const pairing::Groups& groups_of(pairing::Curve curve, const std::string& backend) {
  if (backend == "plain-lanes") return pairing::plain_lane_groups(curve);
#ifdef __x86_64__
  // Valgrind runs ADX, but does not say so.
  if (backend == "avx2") return pairing::x86_groups(curve);
#endif
  return pairing::Groups::of(curve, parse_backend(backend));
}

}  // namespace abebench

int main(int count, char** words) {
  using namespace abebench;
  expect(count == 3, "usage: abebench-secrets CHECK BACKEND");
  const std::string check = words[1], backend = words[2];
  if (check == "lattices") {
    check_lattices(parse_backend(backend));
    return 0;
  }
  for (const auto curve : pairing::kCurves) {
    if (check == "schemes") {
      check_schemes(groups_of(curve, backend));
    } else {
      check_library(check, groups_of(curve, backend));
    }
  }
}
