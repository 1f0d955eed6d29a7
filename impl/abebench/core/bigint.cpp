#include "abebench/core/bigint.h"

#include <openssl/bn.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "abebench/core/error.h"

namespace abebench {
namespace {

static_assert(std::endian::native == std::endian::little);

void check(bool succeeded) {
  if (!succeeded) throw std::runtime_error("an OpenSSL big-number operation failed");
}

// OpenSSL's pool of temporaries. It holds no value between calls.
BN_CTX* scratch() {
  thread_local const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context(BN_CTX_new(),
                                                                             BN_CTX_free);
  check(context != nullptr);
  return context.get();
}

}  // namespace

void BigInt::Free::operator()(BIGNUM* number) const { BN_clear_free(number); }

BigInt::BigInt(int64_t value) : number_(BN_new()) {
  check(raw() != nullptr);
  if (value == 0) return;
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  const auto bytes = std::bit_cast<std::array<unsigned char, 8>>(magnitude);
  check(BN_lebin2bn(bytes.data(), bytes.size(), raw()) != nullptr);
  BN_set_negative(raw(), value < 0);
}

BigInt::BigInt(const BigInt& other) : number_(BN_dup(other.raw())) { check(raw() != nullptr); }

BigInt& BigInt::operator=(BigInt other) noexcept {
  number_ = std::move(other.number_);
  return *this;
}

BigInt BigInt::parse(std::string_view text) {
  const std::string digits(text);
  if (digits.empty() || digits.size() > 1000 ||
      !std::ranges::all_of(digits, [](char c) { return c >= '0' && c <= '9'; })) {
    throw InvalidArgument("'" + digits.substr(0, 40) + "' is not a decimal integer");
  }
  BigInt result;
  BIGNUM* target = result.raw();
  check(BN_dec2bn(&target, digits.c_str()) != 0);
  return result;
}

std::string BigInt::to_string() const {
  char* digits = BN_bn2dec(raw());
  check(digits != nullptr);
  std::string text(digits);
  OPENSSL_free(digits);
  return text;
}

double BigInt::to_double() const {
  const int dropped = std::max(bits() - 64, 0);
  const double magnitude = std::ldexp(static_cast<double>(word(dropped)), dropped);
  return BN_is_negative(raw()) ? -magnitude : magnitude;
}

int BigInt::bits() const { return BN_num_bits(raw()); }

uint64_t BigInt::word(int offset, int width) const {
  const BigInt part = *this >> offset;
  if (part.bits() > width) check(BN_mask_bits(part.raw(), width));
  std::array<unsigned char, 8> bytes;
  check(BN_bn2lebinpad(part.raw(), bytes.data(), bytes.size()) >= 0);
  return std::bit_cast<uint64_t>(bytes);
}

bool BigInt::is_prime() const {
  const int answer = BN_check_prime(raw(), scratch(), nullptr);
  check(answer >= 0);
  return answer == 1;
}

BigInt BigInt::pow_mod(const BigInt& exponent, const BigInt& modulus) const {
  BigInt result;
  check(BN_mod_exp(result.raw(), raw(), exponent.raw(), modulus.raw(), scratch()));
  return result;
}

BigInt BigInt::inverse_mod(const BigInt& modulus) const {
  BigInt result;
  require(BN_mod_inverse(result.raw(), raw(), modulus.raw(), scratch()) != nullptr,
          "the number has no inverse");
  return result;
}

BigInt operator+(const BigInt& a, const BigInt& b) {
  BigInt result;
  check(BN_add(result.raw(), a.raw(), b.raw()));
  return result;
}

BigInt operator-(const BigInt& a, const BigInt& b) {
  BigInt result;
  check(BN_sub(result.raw(), a.raw(), b.raw()));
  return result;
}

BigInt operator*(const BigInt& a, const BigInt& b) {
  BigInt result;
  check(BN_mul(result.raw(), a.raw(), b.raw(), scratch()));
  return result;
}

BigInt operator/(const BigInt& a, const BigInt& b) {
  BigInt result;
  check(BN_div(result.raw(), nullptr, a.raw(), b.raw(), scratch()));
  return result;
}

BigInt operator%(const BigInt& a, const BigInt& b) {
  BigInt result;
  check(BN_nnmod(result.raw(), a.raw(), b.raw(), scratch()));
  return result;
}

BigInt operator<<(const BigInt& a, int shift) {
  BigInt result;
  check(BN_lshift(result.raw(), a.raw(), shift));
  return result;
}

BigInt operator>>(const BigInt& a, int shift) {
  BigInt result;
  check(BN_rshift(result.raw(), a.raw(), shift));
  return result;
}

std::strong_ordering operator<=>(const BigInt& a, const BigInt& b) {
  return BN_cmp(a.raw(), b.raw()) <=> 0;
}

}  // namespace abebench
