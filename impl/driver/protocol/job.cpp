#include "driver/protocol/job.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "abebench/core/error.h"
#include "driver/timing/clock.h"

namespace abebench::driver {
namespace {

constexpr uint64_t kLargestExact = uint64_t{1} << 53;

bool given(const Json& object, const char* name) {
  return object.contains(name) && !object[name].is_null();
}

BigInt big(const Json& value, const char* name) {
  if (!value.is_number_unsigned() && !value.is_string() &&
      !(value.is_number_integer() && value.get<int64_t>() >= 0)) {
    throw InvalidArgument(std::string(name) + " must be a whole number, not negative");
  }
  return BigInt::parse(value.is_string() ? value.get<std::string>() : value.dump());
}

int64_t within(const BigInt& value, const char* name, int64_t low, int64_t high) {
  if (value < low || value > high) {
    throw InvalidArgument(std::string(name) + " must be from " + std::to_string(low) + " to " +
                          std::to_string(high));
  }
  return value.word();
}

int64_t bounded(const Json& object, const char* name, int64_t fallback, int64_t low, int64_t high) {
  return within(given(object, name) ? big(object[name], name) : fallback, name, low, high);
}

std::optional<double> number(const Json& object, const char* name) {
  if (!given(object, name)) return std::nullopt;
  if (!object[name].is_number()) throw InvalidArgument(std::string(name) + " must be a number");
  return object[name].get<double>();
}

BigInt seed_from_os() {
  std::array<uint32_t, 4> words;
  Rng::from_os().fill(std::as_writable_bytes(std::span(words)));
  BigInt seed;
  for (const uint32_t word : words) seed = (seed << 32) + word;
  return seed;
}

}  // namespace

Job::Job(const Json& job)
    : backend_given(given(job, "backend")),
      backend(backend_given ? parse_backend(job["backend"].get<std::string>()) : best_backend()),
      seed(given(job, "seed") ? big(job["seed"], "seed") : seed_from_os()),
      round(bounded(job, "round", 0, 0, 1'000'000)),
      budget_s(is_emulated() ? 0 : number(job, "budget_s").value_or(1)),
      trials(bounded(job, "trials", 0, 0, 1'000'000'000)),
      count(bounded(job, "count", 1, 0, 1'000'000)),
      threads(bounded(job, "threads", 1, 1, 1024)),
      wait{number(job, "wait_s").value_or(0), number(job, "quiet_contention").value_or(0),
           job.value("cores", std::vector<int>())},
      params_(job.value("params", Json::object())) {
  require(params_.is_object(), "params must be an object");
  for (const int core : wait.cores) require(core >= 0, "a core's number must not be negative");
  require(budget_s >= 0, "budget_s must not be negative");
}

bool Job::has(const char* name) const { return given(params_, name); }

const Json& Job::required(const char* name) const {
  if (has(name)) return params_[name];
  throw InvalidArgument(std::string("the parameter ") + name +
                        " is missing; `abebench params` prints all that a job must give");
}

std::string Job::text(const char* name) const {
  if (!required(name).is_string()) throw InvalidArgument(std::string(name) + " must be a string");
  return params_[name];
}

int64_t Job::integer(const char* name, int64_t low, int64_t high) {
  const int64_t value = within(big(required(name), name), name, low, high);
  resolve(name, value);
  return value;
}

std::optional<double> Job::real(const char* name) const { return number(params_, name); }

std::string Job::choice(const char* name, std::initializer_list<std::string> names) const {
  const Json& value = required(name);
  if (!value.is_string() || std::ranges::count(names, value.get<std::string>()) == 0) {
    throw InvalidArgument(std::string(name) + " must be one of " + Json(std::vector(names)).dump());
  }
  return value;
}

RingSpec Job::ring_spec() {
  const size_t n = integer("n", RingSpec::kMinDegree, RingSpec::kMaxDegree);
  std::vector<BigInt> primes;
  if (has("primes")) {
    std::istringstream product(text("primes"));
    for (std::string factor; std::getline(product, factor, '*');) {
      primes.push_back(BigInt::parse(factor));
    }
  } else if (has("q")) {
    primes.push_back(big(params_["q"], "q"));
  }
  const RingSpec spec = primes.empty()
                            ? RingSpec::with_bits(n, integer("k", 2, RingSpec::kMaxPrimeBits))
                            : RingSpec(n, primes);
  require(!has("q") || big(params_["q"], "q") == spec.q(), "q is not the product of the primes");
  require(!has("k") || big(params_["k"], "k") == spec.k(), "q does not have k bits");
  resolve("k", spec.k());
  resolve("q", to_json(spec.q()));
  return spec;
}

Rng Job::stream(std::string_view purpose) const {
  return Rng::from_seed(seed.to_string() + " " + std::to_string(round) + " " +
                        std::string(purpose));
}

Json to_json(const BigInt& value) {
  if (value > BigInt(kLargestExact)) return value.to_string();
  return value.word();
}

Json to_json(const SmallPoly& values) { return std::vector(values.begin(), values.end()); }

Json to_json(const Poly& element) {
  const Coeffs coeffs = element.ring().coefficients(element);
  Json::array_t list(coeffs.n());
  for (size_t i = 0; i < coeffs.n(); ++i) {
    uint64_t value = 0;  // It stops growing once it is too large.
    for (size_t j = coeffs.planes(); j-- > 0;)
      value = std::min(value, kLargestExact >> (kLimbBits - 1)) << kLimbBits | coeffs.plane(j)[i];
    list[i] = value > kLargestExact ? Json(coeffs.decimal(i)) : Json(value);
  }
  return list;
}

Json to_json(std::span<const Poly> elements) {
  Json list = Json::array();
  for (const Poly& element : elements) list.push_back(to_json(element));
  return list;
}

std::string to_hex(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte byte : bytes) {
    for (const int shift : {4, 0})
      text += "0123456789abcdef"[std::to_integer<int>(byte) >> shift & 15];
  }
  return text;
}

}  // namespace abebench::driver
