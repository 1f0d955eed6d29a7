// A job as the driver protocol describes it (docs/formats.md), and what a scheme does with one.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "abebench/core/backend.h"
#include "abebench/core/rng.h"
#include "abebench/ring/ring.h"
#include "driver/timing/quiet_wait.h"

namespace abebench::driver {

using Json = nlohmann::json;

constexpr int kSchema = 1;

class Job {
 public:
  // Throws InvalidArgument. A job without a seed gets one from the operating system.
  explicit Job(const Json& job);

  // The parameters as given, with those that resolve() has added.
  const Json& params() const { return params_; }
  bool has(const char* name) const;
  // These three throw InvalidArgument if the parameter is missing, or is none of those allowed.
  int64_t integer(const char* name, int64_t low, int64_t high);
  std::string text(const char* name) const;
  std::string choice(const char* name, std::initializer_list<std::string> names) const;
  std::optional<double> real(const char* name) const;
  // Puts a value on record that the job left to the scheme.
  void resolve(const char* name, Json value) { params_[name] = std::move(value); }
  // From `n`, and the first that is given of `primes`, `q` and `k`.
  RingSpec ring_spec();

  // A stream of its own for each seed, round and purpose.
  Rng stream(std::string_view purpose) const;

  bool backend_given;
  Backend backend;
  BigInt seed;
  int64_t round;
  double budget_s;
  int64_t trials;  // Zero leaves the number to the scheme.
  int64_t count;   // Of vectors.
  int64_t threads;
  Allowance wait;
  std::optional<std::string> device;  // Set by a scheme that runs on one.

 private:
  const Json& required(const char* name) const;

  Json params_;
};

// A number, or a decimal string above 2^53.
Json to_json(const BigInt& value);
// The coefficients, lowest degree first; an element's are in [0, q).
Json to_json(const SmallPoly& values);
Json to_json(const Poly& element);
Json to_json(std::span<const Poly> elements);
std::string to_hex(std::span<const std::byte> bytes);

using Emit = std::function<void(const Json&)>;

// The two tasks of a scheme. scheme_list.h lists them all.
struct Scheme {
  // Returns the fields of the record that are the scheme's own.
  Json (*measure)(Job& job);
  void (*vectors)(Job& job, const Emit& emit);
};

}  // namespace abebench::driver
