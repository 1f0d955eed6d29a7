// Signed integers of any size, over OpenSSL's BIGNUM. For parameters and tables: the operations
// allocate, and none is constant-time.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct bignum_st;

namespace abebench {

class BigInt {
 public:
  BigInt(int64_t value = 0);  // Implicit, so that 2 * x + 1 reads as it should.
  BigInt(const BigInt& other);
  BigInt(BigInt&&) noexcept = default;
  BigInt& operator=(BigInt other) noexcept;

  // Throws InvalidArgument unless `text` is a non-negative decimal number.
  static BigInt parse(std::string_view text);
  std::string to_string() const;
  double to_double() const;

  // These read the absolute value. `word` gives the `width` <= 64 bits from `offset` up.
  int bits() const;
  uint64_t word(int offset = 0, int width = 64) const;

  bool is_prime() const;
  BigInt pow_mod(const BigInt& exponent, const BigInt& modulus) const;
  // Throws InvalidArgument if there is no inverse.
  BigInt inverse_mod(const BigInt& modulus) const;

  friend BigInt operator+(const BigInt& a, const BigInt& b);
  friend BigInt operator-(const BigInt& a, const BigInt& b);
  friend BigInt operator*(const BigInt& a, const BigInt& b);
  friend BigInt operator/(const BigInt& a, const BigInt& b);  // Rounds towards zero.
  friend BigInt operator%(const BigInt& a, const BigInt& b);  // Never negative.
  friend BigInt operator<<(const BigInt& a, int shift);
  friend BigInt operator>>(const BigInt& a, int shift);
  friend std::strong_ordering operator<=>(const BigInt& a, const BigInt& b);
  friend bool operator==(const BigInt& a, const BigInt& b) { return (a <=> b) == 0; }

 private:
  struct Free {
    void operator()(bignum_st* number) const;
  };

  bignum_st* raw() const { return number_.get(); }

  std::unique_ptr<bignum_st, Free> number_;
};

}  // namespace abebench
