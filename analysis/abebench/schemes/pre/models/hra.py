"""BV re-encryption with flooding, and its capsules, from docs/reencryption.md.

The flood is recovered from the vectors and tested. Capsules are computed again from their seeds.
"""

import hashlib
import math
import struct
from dataclasses import dataclass

import gmpy2

from abebench.schemes.models.oracle import Read, digest, gaussian, hash_to_ring, stream
from abebench.schemes.models.ring import Line, Lines, Poly, expect, expect_gaussian
from abebench.schemes.pre.models.reencryption import Model

_NO_NONCE = bytes(32)


def expect_flood(values: Poly, bits: int) -> None:
    """Tests the flood's width, shape and bits. Each statistic may be off by 8 standard errors."""
    count, scaled = len(values), [x / 2**bits for x in values]
    expect_gaussian("the flood", values, 2.0**bits)
    if count >= 1024:
        kurtosis = count * sum(x**4 for x in scaled) / sum(x * x for x in scaled) ** 2
        expect(abs(kurtosis - 3) <= 10 * math.sqrt(24 / count), "the flood is not bell-shaped")
    for bit in range(bits):
        ones = sum(x >> bit & 1 for x in values)
        expect(abs(2 * ones - count) <= 8 * math.sqrt(count), f"bit {bit} of the flood is biased")


def shake(domain: str, *parts: bytes) -> bytes:
    return digest(f"abebench {domain}", b"".join(parts))


@dataclass(frozen=True)
class KeyPair:
    s: Poly
    a: Poly
    b: Poly
    stored: bytes  # The public key.


class Capsules(Model):
    """Opens stored capsules with a user's seed, and makes them again."""

    def __init__(self, params: Line) -> None:
        super().__init__(params)
        n, self.sigma = self.ring.n, float(params["sigma"])
        self.primes = [int(prime) for prime in str(params.get("primes", params["q"])).split("*")]
        growth = 33 + math.ceil(math.log2(n) / 2)
        self.floods = [params["flood"] + hop * growth for hop in range(self.hops)]
        self.k = self.ring.q.bit_length()

    def description(self) -> bytes:
        (sigma,) = struct.unpack("<Q", struct.pack("<d", self.sigma))
        text = f"n={self.ring.n} q={self.ring.q} p={self.p} r={self.r} sigma={sigma}"
        return (f"{text} hops={self.hops}" + "".join(f" flood={f}" for f in self.floods)).encode()

    def _packed(self, *elements: Poly) -> bytes:
        size = self.ring.n * self.k // 8
        return b"".join(int(gmpy2.pack(a, self.k)).to_bytes(size, "little") for a in elements)

    def _unpacked(self, data: bytes) -> Poly:
        values = gmpy2.unpack(gmpy2.mpz(int.from_bytes(data, "little")), self.k)
        return self.ring.read(values + [0] * (self.ring.n - len(values)))

    def _errors(self, read: Read) -> Poly:
        return [x % self.ring.q for x in gaussian(read, self.ring.n, self.sigma)]

    def key_pair(self, seed: bytes, hop: int, nonce: bytes) -> KeyPair:
        nonce = nonce if hop == self.hops else _NO_NONCE
        read = stream(shake("bv-capsules key pair", seed, bytes([hop]), nonce), 0)
        s, public_seed = self._errors(read), read(32)
        a = hash_to_ring(self.ring.n, self.primes, "abebench bv-hra a", public_seed)
        b = self.ring.combine(self.ring.multiply(a, s), self.p, self._errors(read))
        return KeyPair(s, a, b, public_seed + self._packed(b))

    def _name(self, pair: KeyPair) -> bytes:
        return shake("bv-capsules name", hashlib.sha256(pair.stored).digest(), self.description())

    def _fresh(self, pair: KeyPair, secret: bytes) -> bytes:
        ring, read = self.ring, stream(shake("bv-capsules coins", secret, self._name(pair)), 0)
        m = [int.from_bytes(secret, "little") >> i & 1 for i in range(ring.n)]
        v, e0, e1 = (self._errors(read) for _ in range(3))
        c0 = ring.combine(ring.combine(ring.multiply(pair.b, v), self.p, e0), 1, m)
        return self._packed(c0, ring.combine(ring.multiply(pair.a, v), self.p, e1)) + bytes(4)

    def _contents(self, stored: bytes) -> bytes:
        kind = b"bv-capsules capsule"
        head = b"ABEB\1" + bytes([len(kind)]) + kind + shake("params", self.description())[:8]
        expect(stored.startswith(head), "a capsule's frame does not name its kind and parameters")
        return stored[len(head) : -8]

    def check(self, seeds: list[bytes], stored: list[bytes], shared: bytes) -> None:
        """Checks that capsule i is for user i, and is the first one after i hops."""
        expect(len(seeds) == len(stored) == self.hops + 1, "there is not one capsule for each user")
        size = self.ring.n * self.k // 8
        origin = self.key_pair(seeds[0], 0, _NO_NONCE)
        for hop, (seed, capsule) in enumerate(zip(seeds, map(self._contents, stored), strict=True)):
            c, nonce = capsule[: 2 * size + 4], capsule[-64:-32] if hop else _NO_NONCE
            s = self.key_pair(seed, hop, nonce).s
            phase = self.phase(s, self._unpacked(c[:size]), self._unpacked(c[size:-4]))
            bits = [x % self.p % 2 for x in self.ring.centre(phase)[:256]]
            secret = sum(bit << i for i, bit in enumerate(bits)).to_bytes(32, "little")
            key = shake("bv-capsules shared key", secret, self._name(origin))
            expect(key == shared, f"the capsule gives another key after hop {hop}")

            fresh, to = self._fresh(origin, secret), self._name(self.key_pair(seed, 0, _NO_NONCE))
            if hop == 0:
                expect(capsule == fresh + to, "a fresh capsule does not follow from its secret")
                continue
            master = shake("bv-capsules tag master", seed, bytes([hop]))
            tag_key = shake("bv-capsules tag key", master, nonce)
            current, original = hashlib.sha256(c).digest(), hashlib.sha256(fresh).digest()
            tag = shake(
                "bv-capsules tag", tag_key, current, to, self._name(origin), original, nonce
            )
            rest = struct.pack("<I", hop) + to + origin.stored + original + nonce + tag
            expect(capsule[2 * size :] == rest, f"the receipt of hop {hop} is wrong")


def check_hra(lines: Lines) -> None:
    keys = next(lines)
    model = Capsules(keys["params"])
    ring, sigma = model.ring, model.sigma
    s, a, b = (model.per_user(keys[name]) for name in "sab")
    beta, gamma = model.per_hop(keys["beta"]), model.per_hop(keys["gamma"])

    expect_gaussian("s", [x for key in s for x in ring.centre(key)], sigma)
    errors = [model.divided_by_p(model.phase(s[i], b[i], a[i])) for i in range(len(s))]
    expect_gaussian("the error of a public key", [x for e in errors for x in e], sigma)
    for hop in range(model.hops):
        # Given the delegatee's e and s, an encryption's noise is e v + e0 - s e1.
        norms = sum(x * x for x in errors[hop + 1] + ring.centre(s[hop + 1]))
        typical = sigma * math.sqrt(norms + 1)
        for i, (beta_i, gamma_i) in enumerate(zip(beta[hop], gamma[hop], strict=True)):
            zero = ring.combine(gamma_i, 1 << (model.r * i), s[hop])
            noise = model.divided_by_p(model.phase(s[hop + 1], zero, beta_i))
            rms = math.sqrt(sum(x * x for x in noise) / ring.n)
            expect(typical / 8 < rms < typical * 8, "a re-encryption key is no fresh encryption")
    if ring.n >= 256:
        made = keys["capsules"]
        seeds, stored = ([*map(bytes.fromhex, made[name])] for name in ("seeds", "stored"))
        model.check(seeds, stored, bytes.fromhex(made["shared"]))

    floods: list[Poly] = [[] for _ in range(model.hops)]
    for trial in lines:
        c0, c1 = (model.per_user([pair[part] for pair in trial["c"]]) for part in (0, 1))
        phases = [model.phase(s[hop], c0[hop], c1[hop]) for hop in range(model.hops + 1)]
        for hop, phase in enumerate(phases):
            model.expect_message(phase, trial["m"], hop)
        expect(len(trial["flooded"]) == model.hops, "there is not one flooded ciphertext per hop")
        for hop, pair in enumerate(trial["flooded"]):
            d0, d1 = model.read_all(pair, 2, "elements in a ciphertext")
            digits = ring.digits(d1, model.r)
            expect(
                c0[hop + 1] == ring.combine(d0, 1, ring.dot(digits, gamma[hop]))
                and c1[hop + 1] == ring.dot(digits, beta[hop]),
                f"the re-encryption of hop {hop + 1} is wrong",
            )
            moved = max(map(abs, ring.centre(ring.combine(d1, -1, c1[hop]))))
            expect(moved > ring.q // 16, f"hop {hop + 1} adds no encryption of zero")
            floods[hop] += model.divided_by_p(
                ring.combine(model.phase(s[hop], d0, d1), -1, phases[hop])
            )
    for values, bits in zip(floods, model.floods, strict=True):
        if values:
            expect_flood(values, bits)
