"""Ring elements from a hash or from a seed, as docs/formats.md defines them."""

import hashlib
import math
from collections.abc import Callable, Sequence

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from abebench.schemes.lattice.ring_model import Poly

Read = Callable[[int], bytes]

_BATCH = 256
_LIMB_BITS = 30


def _words(read: Read, count: int, size: int) -> list[int]:
    data = read(count * size)
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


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


def hash_to_ring(n: int, primes: Sequence[int], domain: str, message: bytes) -> Poly:
    read = stream(hashlib.shake_256(domain.encode() + b"\0" + message).digest(32), 0)
    q, element = math.prod(primes), [0] * n
    for prime in primes:
        weight = q // prime * pow(q // prime, -1, prime)
        residues = _uniform(read, n, prime)
        element = [(x + weight * r) % q for x, r in zip(element, residues, strict=True)]
    return element
