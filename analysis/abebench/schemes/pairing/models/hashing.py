"""RFC 9380's hash to G1, by its plain definitions: with inversions, and in affine coordinates."""

import functools
import hashlib
import itertools

import gmpy2

from abebench.schemes.pairing.models.curves import Curve, Point

# Section 8.8.1: y^2 = x^3 + A x + B is 11-isogenous to BLS12-381.
_A = int(
    "144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8"
    "e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d",
    16,
)
_B = int(
    "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070"
    "a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0",
    16,
)
_Z, _DEGREE = 11, 11
_Affine = tuple[int, int]


def hash_to_field(tag: str, message: bytes, modulus: int, count: int) -> list[int]:
    """Hashes to a field by Sections 5.2 and 5.3.1, with SHA-256."""
    size, tail = (modulus.bit_length() + 128 + 7) // 8, tag.encode() + bytes([len(tag.encode())])
    first = hashlib.sha256(bytes(64) + message + (size * count).to_bytes(2) + b"\0" + tail).digest()
    data = bytes(32)
    while len(data) < 32 + size * count:
        mixed = bytes(a ^ b for a, b in zip(first, data[-32:], strict=True))
        data += hashlib.sha256(mixed + bytes([len(data) // 32]) + tail).digest()
    return [int.from_bytes(data[32 + i * size :][:size]) % modulus for i in range(count)]


def _root(square: int, parity: int, p: int) -> int:
    y = int(gmpy2.powmod(square, (p + 1) // 4, p))
    return y if y % 2 == parity % 2 else -y % p


def _first_point(candidates: list[int], a: int, b: int, u: int, p: int) -> _Affine:
    x = next(x for x in candidates if gmpy2.legendre(x**3 + a * x + b, p) >= 0)
    return x % p, _root(x**3 + a * x + b, u, p)


def _add(first: _Affine | None, second: _Affine | None, p: int) -> _Affine | None:
    """Adds points on the isogenous curve."""
    if not first or not second:
        return first or second
    (x, y), (other_x, other_y) = first, second
    if x == other_x and (y + other_y) % p == 0:
        return None
    rise, run = (3 * x * x + _A, 2 * y) if first == second else (other_y - y, other_x - x)
    slope = rise * gmpy2.invert(run, p)
    new_x = (slope**2 - x - other_x) % p
    return new_x, (slope * (x - new_x) - y) % p


@functools.cache
def _kernel(curve: Curve) -> list[_Affine]:
    """Lists the points of the isogenous curve's only subgroup of order 11."""
    p, order = curve.p, curve.p - curve.z
    for start in itertools.count(0, 64):
        base, point = _first_point(list(range(start, start + 64)), _A, _B, 0, p), None
        for bit in f"{order // _DEGREE:b}":
            point = _add(_add(point, point, p), base if bit == "1" else None, p)
        if point:
            break
    sums = itertools.accumulate([point] * _DEGREE, lambda a, b: _add(a, b, p))
    return [each for each in sums if each]


def _by_isogeny(curve: Curve, u: int) -> _Affine:
    """Maps by Section 6.6.2, and then by Vélu's sum over the kernel, scaled to fit the curve."""
    p, zuu = curve.p, _Z * u * u
    x = -_B * pow(_A, -1, p) * (1 + pow(zuu * zuu + zuu, -1, p)) % p
    x, y = point = _first_point([x, zuu * x], _A, _B, u, p)
    for each in _kernel(curve):
        moved = _add(point, each, p)
        assert moved
        x, y = x + moved[0] - each[0], y + moved[1] - each[1]
    return x * pow(_DEGREE, -2, p) % p, y * pow(_DEGREE, -3, p) % p


def _by_three_candidates(curve: Curve, u: int) -> _Affine:
    """Maps by Section 6.6.1, with the Z of appendix H.1."""
    p, b = curve.p, curve.b

    def suits(z: int) -> bool:
        sides = (z**3 + b, (-z * pow(2, -1, p)) ** 3 + b)
        is_square = [gmpy2.legendre(x, p) == 1 for x in (-3 * sides[0], *sides)]
        return is_square[0] and any(is_square[1:])

    z = next(z for size in itertools.count(1) for z in (size, -size) if suits(z))
    g = z**3 + b
    above, below = 1 + u * u * g, 1 - u * u * g
    step = u * _root(-3 * g * z * z, 0, p) * pow(above, -1, p)
    middle = -z * pow(2, -1, p)
    third = z - 4 * g * pow(3 * z * z, -1, p) * (above * pow(below, -1, p)) ** 2
    return _first_point([middle - step, middle + step, third], 0, b, u, p)


def hash_to_curve(curve: Curve, tag: str, message: bytes) -> Point:
    """Hashes to G1 by Section 3, but for the few u at which a map would divide by zero."""
    to_curve = {"bn254": _by_three_candidates, "bls12-381": _by_isogeny}[curve.name]
    points = (to_curve(curve, u) for u in hash_to_field(tag, message, curve.p, 2))
    total = curve.add(*(((x, 0), (y, 0)) for x, y in points))
    return total if curve.is_bn else curve.multiply(1 - curve.z, total)
