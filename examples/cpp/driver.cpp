// A driver for a scheme of your own, on the installed library: ElGamal in G1.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "abebench/core/probe.h"
#include "abebench/pairing/groups.h"

using namespace abebench;
using Clock = std::chrono::steady_clock;
using Json = nlohmann::json;

// Returns run(), and adds its time to `times`, with what else happened on the core meanwhile.
auto timed(Json& times, auto run) {
  const double before = look_at_core().probe_ns;
  const std::clock_t processor = std::clock();
  const auto start = Clock::now();
  auto output = run();
  const double ns = (Clock::now() - start) / std::chrono::nanoseconds(1);
  const double processor_ns = 1e9 * (std::clock() - processor) / CLOCKS_PER_SEC;
  times["probes_ns"].push_back(std::max(before, look_at_core().probe_ns));
  times["away"].push_back(std::max(1 - processor_ns / ns, 0.0));
  times["samples_ns"].push_back(ns);
  return output;
}

Json measure(const Json& job) {
  const std::string curve = job["params"].value("curve", "bls12-381");
  const auto& groups = pairing::Groups::of(pairing::parse_curve(curve), Backend::portable);
  Rng rng = Rng::from_seed(job["seed"].dump() + " " + job["round"].dump());
  const pairing::Scalar x = groups.random(rng);
  const pairing::G1 h = x * groups.p();

  Json warm_up, ops;
  bool opens = true, stays_shut = true;
  const auto end = Clock::now() + std::chrono::duration<double>(job["budget_s"].get<double>());
  for (int pass = 0; pass < 2 || Clock::now() < end; ++pass) {
    const pairing::G1 m = groups.random(rng) * groups.p();
    Json& times = pass == 0 ? warm_up : ops;
    const auto c = timed(times["encrypt"], [&] {
      const pairing::Scalar r = groups.random(rng);
      return std::pair{r * groups.p(), m + r * h};
    });
    const pairing::G1 opened = timed(times["decrypt"], [&] { return c.second - x * c.first; });
    opens &= opened == m;
    stays_shut &= c.second - groups.random(rng) * c.first != m;
  }
  return {
      {"status", "ok"},
      {"backend", "portable"},
      {"params", {{"curve", curve}}},
      {"checks", {{"round_trip", {{"passed", opens}}}, {"wrong_key", {{"passed", stays_shut}}}}},
      {"ops", ops},
      {"sizes", {{"ciphertext", 2 * groups.g1().encoded_size()}}}};
}

Json answer(const Json& job) try {
  if (job["task"] == "describe")
    return {{"status", "ok"}, {"schemes", {"ec-elgamal"}}, {"backends", {"portable"}}};
  if (job["task"] != "measure" || job["scheme"] != "ec-elgamal")
    throw std::runtime_error("this driver only measures ec-elgamal");
  if (!job["backend"].is_null() && job["backend"] != "portable")
    return {{"status", "skipped"}, {"reason", "this driver has only the portable back end"}};
  return measure(job);
} catch (const std::exception& error) {
  return {{"status", "error"}, {"reason", error.what()}};
}

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    Json record = answer(Json::parse(line));
    record["schema"] = 1;
    std::cout << record << std::endl;
  }
}
