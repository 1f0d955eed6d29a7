// GPV signatures on OpenFHE's trapdoor sampler. A random target stands for the message's hash, and
// a signature stays in its transformed form. Verifying only tests the equation.
#include <lattice/trapdoor.h>
#include <math/nbtheory.h>

#include "report.h"

using namespace lbcrypto;

Json measure_signatures(const Json& job) {
  using Utility = RLWETrapdoorUtility<NativePoly>;
  using Signature = Matrix<NativePoly>;
  const Json& params = job["params"];
  if (NATIVEINT < 64) return skipped("OpenFHE's trapdoor sampler needs a build for 64-bit words");
  if (params["k"] > MAX_MODULUS_SIZE) return skipped("OpenFHE's primes are narrower than this");
  const size_t n = params["n"];
  const int64_t base = params["base"];
  const NativeInteger q(params["q"].is_string() ? params["q"].get<std::string>()
                                                : params["q"].dump());
  const auto ring = std::make_shared<ILNativeParams>(2 * n, q, RootOfUnity(2 * n, q));

  const auto keygen = [&](size_t) { return Utility::TrapdoorGen(ring, SIGMA, base); };
  const auto keys = keygen(0);
  const size_t digits = keys.first.GetCols() - 2;
  const double width = SPECTRAL_BOUND(n, digits, base), gadget_width = (base + 1) * SIGMA;
  NativePoly::DggType narrow(SIGMA), wide(std::sqrt(width * width - gadget_width * gadget_width));
  NativePoly::DugType uniform;
  std::vector<NativePoly> targets;
  while (targets.size() < kInputs) targets.emplace_back(uniform, ring, Format::EVALUATION);

  const auto sign = [&](const auto& with, size_t i) {
    return Utility::GaussSamp(n, digits, with.first, with.second, targets[i], narrow, wide, base);
  };
  const auto solves = [&](const auto& with, size_t i, const Signature& x) {
    return (with.first * x)(0, 0) == targets[i];
  };
  const auto is_right = [&](size_t i, Signature x) {
    const bool is_solution = solves(keys, i, x);
    x.SetFormat(Format::COEFFICIENT);
    return is_solution && x.Norm() < 12 * width;
  };
  const auto perturb = [&](size_t) {
    return Utility::GaussSampOffline(n, digits, keys.second, narrow, wide, base);
  };
  const auto finish = [&](size_t i, const std::shared_ptr<Signature>& perturbation) {
    return Utility::GaussSampOnline(n, digits, keys.first, keys.second, targets[i], narrow,
                                    perturbation, base);
  };

  Report report(job, 5);
  const Signature signature = sign(keys, 0);
  report.check("round_trip", is_right(0, signature));
  report.check("wrong_message", !solves(keys, 1, signature));
  report.time("keygen", 1, keygen,
              [&](size_t i, const auto& fresh) { return solves(fresh, i, sign(fresh, i)); });
  report.time("sign", 1, [&](size_t i) { return sign(keys, i); }, is_right);
  report.time("sign_offline", 1, perturb,
              [&](size_t i, const auto& made) { return is_right(i, finish(i, made)); });
  const auto perturbation = perturb(0);
  report.time("sign_online", 1, [&](size_t i) { return finish(i, perturbation); }, is_right);
  report.time(
      "verify", kInputs, [&](size_t) { return solves(keys, 0, signature); },
      [](size_t, bool accepted) { return accepted; });
  return report.finish();
}
