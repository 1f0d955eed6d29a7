"""Ring elements from a hash or from a seed, as docs/formats.md defines them."""

import bisect
import functools
import hashlib
import itertools
import math
import struct
from collections.abc import Callable, Sequence

import gmpy2
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from abebench.schemes.models.ring import Poly

Read = Callable[[int], bytes]

_BATCH = 256
_LIMB_BITS = 30


def _words(read: Read, count: int, size: int) -> list[int]:
    data = read(count * size)
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


def digest(domain: str, message: bytes) -> bytes:
    return hashlib.shake_256(domain.encode() + b"\0" + message).digest(32)


def stream(key: bytes, index: int) -> Read:
    cipher = Cipher(algorithms.AES(key), modes.CTR((index << 64).to_bytes(16))).encryptor()
    return lambda size: cipher.update(bytes(size))


def _uniform(read: Read, n: int, bound: int) -> Poly:
    limbs = math.ceil(bound.bit_length() / _LIMB_BITS)
    size, lower = 4 * min(limbs, 2), max(limbs - 2, 0)
    top = (bound >> _LIMB_BITS * lower) + (lower > 0)
    while True:
        values: list[int] = []
        while len(values) < n:
            products = (divmod(word * top, 256**size) for word in _words(read, _BATCH, size))
            values += [high for high, low in products if low >= 256**size % top]
        values = values[:n]
        for plane in reversed([_words(read, n, 4) for _ in range(lower)]):
            values = [
                x << _LIMB_BITS | w % 2**_LIMB_BITS for x, w in zip(values, plane, strict=True)
            ]
        if max(values) < bound:
            return values


def expand(n: int, q: int, seed: bytes, index: int) -> Poly:
    return _uniform(stream(seed, index), n, q)


def _from_residues(n: int, primes: Sequence[int], residues_of: Callable[[int], Poly]) -> Poly:
    q, element = math.prod(primes), [0] * n
    for prime in primes:
        weight = q // prime * pow(q // prime, -1, prime)
        element = [(x + weight * r) % q for x, r in zip(element, residues_of(prime), strict=True)]
    return element


def hash_to_ring(n: int, primes: Sequence[int], domain: str, message: bytes) -> Poly:
    read = stream(digest(domain, message), 0)
    return _from_residues(n, primes, lambda prime: _uniform(read, n, prime))


def _from_slots(slots: Poly, p: int) -> Poly:
    """Inverts the transform. Slot i is the value at psi^(2 j + 1), for j the bit reversal of i."""
    n, half = len(slots), (p + 1) // 2
    g = next(g for g in itertools.count(2) if gmpy2.legendre(g, p) < 0)
    over_psi = pow(g, -((p - 1) // (2 * n)), p)

    def interpolate(values: Poly, e: int) -> Poly:
        """Joins the remainders modulo x^h -+ psi^(e/2) into that modulo x^(2 h) - psi^e."""
        if not (h := len(values) // 2):
            return values
        first, second = interpolate(values[:h], e // 2), interpolate(values[h:], e // 2 + n)
        pairs, scale = list(zip(first, second, strict=True)), half * pow(over_psi, e // 2, p)
        return [(a + b) * half % p for a, b in pairs] + [(a - b) * scale % p for a, b in pairs]

    return interpolate(slots, n)


def scaled_element(read: Read, n: int, primes: Sequence[int]) -> Poly:
    """Draws a capsule's s, for which no draw is rejected."""

    def residues_of(prime: int) -> Poly:
        limbs, values = math.ceil(prime.bit_length() / _LIMB_BITS) + 1, [0] * n
        for shift in range(0, _LIMB_BITS * limbs, _LIMB_BITS):
            plane = zip(values, _words(read, n, 4), strict=True)
            values = [x | w % 2**_LIMB_BITS << shift for x, w in plane]
        return _from_slots([x * prime >> _LIMB_BITS * limbs for x in values], prime)

    return _from_residues(n, primes, residues_of)


@functools.cache
def _tails(sigma: float) -> list[int]:
    """Tabulates 2^63 P(|x| > i), rounded, from far in the tail back to i = 0."""
    with gmpy2.context(precision=256):
        variance = gmpy2.mpfr(sigma) ** 2
        weights = [2 * gmpy2.exp(-x * x / (2 * variance)) for x in range(int(20 * sigma), 0, -1)]
        scale = 2**63 / (1 + sum(weights))
        return [int(gmpy2.rint(tail * scale)) for tail in itertools.accumulate(weights)]


def gaussian(read: Read, n: int, sigma: float) -> Poly:
    """Draws the table sampler's values, with their signs."""
    tails, search = _tails(sigma), bisect.bisect_right
    return [
        search(tails, word - 2**63) - len(tails) if word >> 63 else len(tails) - search(tails, word)
        for word in struct.unpack(f"<{n}Q", read(8 * n))
    ]
