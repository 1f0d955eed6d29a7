// The constants of the two curves y^2 = x^3 + b. Both come from a negative parameter z, and use the
// same tower of extension fields.
#pragma once

#include <vector>

#include "abebench/core/error.h"
#include "abebench/pairing/scalar.h"

namespace abebench::pairing {

using Basis = std::vector<std::vector<BigInt>>;

// The NEON paper's curve, which is not Ethereum's BN254. Its twist is y^2 = x^3 + b / xi.
struct Bn254 {
  static constexpr Curve kCurve = Curve::bn254;
  static constexpr std::string_view kName = "bn254";
  static constexpr bool kIsBn = true;
  static constexpr uint64_t kMinusZ = (1ull << 62) + (1ull << 55) + 1;
  static constexpr unsigned kB = 2;
  static constexpr auto kP =
      from_hex<256>("2523648240000001ba344d80000000086121000000000013a700000000000013");
  static constexpr auto kR =
      from_hex<256>("2523648240000001ba344d8000000007ff9f800000000010a10000000000000d");
  static constexpr auto kLoop = from_hex<128>("18300000000000004");  // -(6z + 2)

  // The flags in the first byte of a compressed point.
  static constexpr uint8_t kAlways = 0, kIdentity = 0x80, kLarger = 0x40;
  // Compressed. G1's is (-1, 1). G2's is the cofactor times the point of the twist whose x is the
  // least possible in Fp, which is 2.
  static constexpr std::string_view kGenerators[] = {
      "2523648240000001ba344d80000000086121000000000013a700000000000012",
      "523c5302deeafafd1f78b63f1680ac575dfc296d486b928e9da47c2954340f2a"
      "13a5c054c431c51995a7c6cae975b965c2b9cff38842816a9af020c523125abc"};

  // On G1, (x, y) -> (beta x, y) multiplies by the eigenvalue lambda. A basis, for splitting
  // scalars, consists of short vectors v with v0 + v1 lambda + ... = 0 modulo r.
  static BigInt beta(const BigInt& z) { return 0 - (((18 * z + 18) * z + 9) * z + 2); }
  static BigInt g1_eigenvalue(const BigInt& z) { return 36 * z * z * z * z - 1; }
  static Basis g1_basis(const BigInt& z) {
    return {{2 * z + 1, 6 * z * z + 4 * z + 1}, {6 * z * z + 2 * z, -1 - 2 * z}};
  }

  // On G2 and GT, the Frobenius map is the multiple by p mod r. The basis is Galbraith and Scott's.
  static BigInt frobenius_eigenvalue(const BigInt& z) { return 6 * z * z; }
  static Basis frobenius_basis(const BigInt& z) {
    return {{z + 1, z, z, -2 * z},
            {2 * z + 1, 0 - z, -1 - z, 0 - z},
            {2 * z, 2 * z + 1, 2 * z + 1, 2 * z + 1},
            {z - 1, 4 * z + 2, 1 - 2 * z, z - 1}};
  }
};

// BLS12-381, whose twist is y^2 = x^3 + b xi. The generators and the flags are those of Zcash.
struct Bls12381 {
  static constexpr Curve kCurve = Curve::bls12_381;
  static constexpr std::string_view kName = "bls12-381";
  static constexpr bool kIsBn = false;
  static constexpr uint64_t kMinusZ = 0xd201000000010000;
  static constexpr unsigned kB = 4;
  static constexpr auto kP = from_hex<384>(
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");
  static constexpr auto kR =
      from_hex<256>("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001");
  static constexpr auto kLoop = from_hex<128>("d201000000010000");  // -z

  static constexpr uint8_t kAlways = 0x80, kIdentity = 0x40, kLarger = 0x20;
  static constexpr std::string_view kGenerators[] = {
      "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
      "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
      "93e02b6052719f607dacd3a088274f65596bd0d09920b61a"
      "b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
      "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02"
      "b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8"};

  static BigInt beta(const BigInt& z) { return ((3 - z) * z - 3) * z * z * z + z - 2; }
  static BigInt g1_eigenvalue(const BigInt& z) { return 0 - z * z; }
  static Basis g1_basis(const BigInt& z) { return {{z * z, 1}, {1, 1 - z * z}}; }

  static BigInt frobenius_eigenvalue(const BigInt& z) { return z; }
  static Basis frobenius_basis(const BigInt& z) {
    return {{z, -1, 0, 0}, {0, z, -1, 0}, {0, 0, z, -1}, {1, 0, -1, z}};
  }
};

// Returns function(C()) for the curve's struct C. This is the only switch over curves, and a curve
// that it lacks is a compile error.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
template <class Function>
decltype(auto) with_curve(Curve curve, Function function) {
  switch (curve) {
    case Curve::bn254:
      return function(Bn254());
    case Curve::bls12_381:
      return function(Bls12381());
  }
  throw InvalidArgument("no curve has this number");
}
#pragma GCC diagnostic pop

template <class C>
BigInt parameter() {
  return 0 - (BigInt(C::kMinusZ >> 1) << 1) - (C::kMinusZ & 1);
}

}  // namespace abebench::pairing
