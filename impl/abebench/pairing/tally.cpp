#include "abebench/pairing/tally.h"

#include <deque>

namespace abebench::pairing {

G1 CountingGroups::hash_to_g1(std::string_view domain, std::string_view message) const {
  ++tally_.hashes;
  return g1_.wrap(real_.hash_to_g1(domain, message));
}

std::vector<G1> CountingGroups::hash_to_curve(std::string_view tag,
                                              std::span<const std::string> messages) const {
  tally_.hashes += messages.size();
  return g1_.wrap(real_.hash_to_curve(tag, messages));
}

G2 CountingGroups::hash_to_twist(std::string_view tag, std::string_view message) const {
  ++tally_.hashes_to_g2;
  return g2_.wrap(real_.hash_to_twist(tag, message));
}

Unreduced CountingGroups::miller_loop(std::span<const Term> terms) const {
  tally_.miller_loops += terms.size();
  std::vector<Term> unwrapped(terms.begin(), terms.end());
  std::deque<G2> points;
  for (auto& [p, q] : unwrapped) {
    p = g1_.unwrap(p);
    if (const G2** point = std::get_if<const G2*>(&q))
      *point = &points.emplace_back(g2_.unwrap(**point));
  }
  return {gt_.wrap(real_.miller_loop(unwrapped).value)};
}

Gt CountingGroups::final_exponentiation(const Unreduced& f) const {
  ++tally_.final_exponentiations;
  return gt_.wrap(real_.final_exponentiation({gt_.unwrap(f.value)}));
}

}  // namespace abebench::pairing
