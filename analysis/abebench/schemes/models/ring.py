"""Z_q[x]/(x^n + 1) on lists of integers, with no transform."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import gmpy2

Poly = list[int]
Line = dict[str, Any]  # Of the vectors. The first has the keys, and each other one a trial.
Lines = Iterator[Line]


class ModelError(Exception):
    """The vectors disagree with the model."""


def expect(condition: bool, message: str) -> None:
    if not condition:
        raise ModelError(message)


@dataclass(frozen=True)
class Ring:
    n: int
    q: int

    def read(self, values: Sequence[Any]) -> Poly:
        element = list(map(int, values))
        expect(len(element) == self.n, "an element does not have n coefficients")
        expect(min(element) >= 0 and max(element) < self.q, "a coefficient is outside [0, q)")
        return element

    def combine(self, a: Poly, factor: int, b: Poly) -> Poly:
        """Returns a + factor b."""
        return [(x + factor * y) % self.q for x, y in zip(a, b, strict=True)]

    def dot(self, a: Sequence[Poly], b: Sequence[Poly]) -> Poly:
        """Sums the a[i] b[i], each a single integer product by Kronecker's substitution."""
        width = (max(map(max, a)) * self.q * self.n * len(a) + self.q).bit_length()
        total = sum(gmpy2.pack(x, width) * gmpy2.pack(y, width) for x, y in zip(a, b, strict=True))
        wide = gmpy2.unpack(total, width) + [0] * (2 * self.n)
        return [int(wide[i] - wide[self.n + i]) % self.q for i in range(self.n)]

    def multiply(self, a: Poly, b: Poly) -> Poly:
        return self.dot([a], [b])

    def centre(self, a: Poly) -> Poly:
        return [x - self.q if 2 * x > self.q else x for x in a]

    def digits(self, a: Poly, window: int) -> list[Poly]:
        mask = (1 << window) - 1
        return [[x >> shift & mask for x in a] for shift in range(0, self.q.bit_length(), window)]


def expect_gaussian(name: str, values: Sequence[int], sigma: float) -> None:
    """Holds the mean square to Laurent and Massart's chi-square bounds at 2^-40."""
    share = 40 * math.log(2) / len(values)
    ratio = sum(x * x for x in values) / (len(values) * sigma**2)
    # Below sigma = 1, a discrete Gaussian's variance falls short of sigma^2, by 14% at 1/2.
    low = (1 - 2 * math.sqrt(share)) * (0.85 if sigma < 1 else 1)
    expect(
        low <= ratio <= 1 + 2 * math.sqrt(share) + 2 * share,
        f"{name} has a deviation of {sigma * math.sqrt(ratio):.3g}, not {sigma:.3g}",
    )
