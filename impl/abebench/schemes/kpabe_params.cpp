#include "abebench/schemes/kpabe_params.h"

#include <bit>

#include "abebench/core/error.h"

namespace abebench::kpabe {

Params::Params(TrapdoorParams trapdoor, Choices choices)
    : TrapdoorParams(std::move(trapdoor)),
      choices_(choices),
      shape_{ring().spec(), std::countr_zero<uint64_t>(gadget().base()), choices.digits, sigma()} {
  require(attributes() >= 1 && attributes() <= kMaxAttributes,
          "there must be 1 to 1024 attributes");
  require(sigma() <= Gaussian::kWidestTable, "sigma must be at most 17");
}

std::string Params::description() const {
  return TrapdoorParams::description() + " attributes=" + std::to_string(attributes()) +
         (shape_.digits == Digits::plain ? " decomposition=binary" : " decomposition=naf") +
         (noise() == Noise::paper ? " noise=paper (insecure)" : " noise=independent");
}

}  // namespace abebench::kpabe
