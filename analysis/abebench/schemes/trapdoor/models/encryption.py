"""Makes a capsule of a lattice scheme again from its coins, as notion=cca requires."""

from collections.abc import Sequence
from typing import Any

import gmpy2

from abebench.schemes.models.capsule import authority_digest, coins, expect_remade, frame
from abebench.schemes.models.oracle import gaussian, scaled_element
from abebench.schemes.models.ring import Poly, Ring


class Authority:
    """Checks the public key's frame, which holds `elements` and then `seed`.

    `more` is what the scheme adds to the text of the trapdoor's parameters.
    """

    def __init__(
        self,
        scheme: str,
        keys: dict[str, Any],
        primes: Sequence[int],
        elements: Sequence[Poly],
        more: str = "",
        seed: bytes = b"",
    ) -> None:
        params = keys["params"]
        self.ring = ring = Ring(params["n"], int(params["q"]))
        self.primes, self.sigma = primes, float(params["sigma"])
        widths = f"sigma={self.sigma:.9g} sigma_s={params['sigma_s']:.9g}"
        text = f"n={ring.n} q={ring.q} base={params['base']} {widths}{more}"
        k = ring.q.bit_length()
        packed = (int(gmpy2.pack(a, k)).to_bytes(ring.n * k // 8, "little") for a in elements)
        public = frame(f"{scheme} public key", text, b"".join(packed) + seed)
        self.digest = authority_digest(scheme, keys, public)


class Capsule:
    """One trial. Its methods draw from its coins, so they must be called in the stored order."""

    def __init__(self, authority: Authority, trial: dict[str, Any], label: bytes) -> None:
        self.ring, self.sigma, self.trial = authority.ring, authority.sigma, trial
        bits = sum(bit << i for i, bit in enumerate(trial["mu"]))
        plaintext = bits.to_bytes(self.ring.n // 8, "little")
        self.read = coins(authority.digest, trial, plaintext, label)
        self.s = scaled_element(self.read, self.ring.n, authority.primes)

    def noise(self, count: int) -> list[Poly]:
        return [gaussian(self.read, self.ring.n, self.sigma) for _ in range(count)]

    def expect_row(
        self, name: str, masked: Sequence[Any], row: list[Poly], noise: list[Poly] | None = None
    ) -> None:
        """Checks that `masked` is `row` times s plus noise, by default the next to be drawn."""
        ring = self.ring
        terms = zip(row, noise or self.noise(len(row)), strict=True)
        remade = [ring.combine(ring.multiply(a, self.s), 1, e) for a, e in terms]
        expect_remade(name, [*map(ring.read, masked)] == remade)

    def expect_c1(self, beta: Poly) -> None:
        (noise,) = self.noise(1)
        noisy = self.ring.combine(noise, (self.ring.q + 1) // 2, self.trial["mu"])
        self.expect_row("c1", [self.trial["c1"]], [beta], [noisy])
