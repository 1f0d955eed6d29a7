"""A model that runs a whole scheme itself, under the driver's authority.

The driver's key must open the model's ciphertext, and the model's key must open the driver's. So
the two agree on every hash, which a round trip of the driver alone would not show.
"""

import abc
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from abebench.schemes.lattice.ring_model import expect
from abebench.schemes.pairing.curves_model import CURVES, ONE, Fp12, Point
from abebench.schemes.pairing.hashing_model import hash_to_curve
from abebench.schemes.pairing.sharing_model import Matrix

Fields = dict[str, Any]  # A key or a ciphertext, as the vectors have it.


class CrossedModel(abc.ABC):
    tag: str

    def __init__(self, keys: Fields) -> None:
        self.keys, self.curve = keys, CURVES[keys["params"]["curve"]]
        self.matrix, self.read = Matrix(keys, self.curve.r), self.curve.read_point
        self.p, self.q = self.read(keys["P"]), self.read(keys["Q"])
        rho = self.matrix.rho
        # Each row's attribute, and how many earlier rows have it.
        self.rows = [(name, rho[:i].count(name)) for i, name in enumerate(rho)]
        self.weights = self.matrix.solve(self.matrix.held) or {}
        self._dice = random.Random(1)
        self._hashes: dict[bytes, Point] = {}

    @abc.abstractmethod
    def authority_is_right(self) -> bool: ...

    @abc.abstractmethod
    def keygen(self) -> Fields: ...

    @abc.abstractmethod
    def encrypt(self) -> tuple[Fields, Fp12]:
        """With its mask, in place of a message."""

    @abc.abstractmethod
    def pairs(self, key: Fields, c: Fields) -> Iterable[tuple[Point, Point]]:
        """The product of their pairings is the mask."""

    def draw(self) -> int:
        """Short, since that is faster and checks as much."""
        return self._dice.getrandbits(32) + 1

    def hash(self, message: bytes) -> Point:
        if message not in self._hashes:
            self._hashes[message] = hash_to_curve(self.curve, self.tag, message)
        return self._hashes[message]

    def stored(self, *terms: tuple[int, Point]) -> list[Any]:
        """The sum of these multiples."""
        point = self.curve.combine(terms)
        assert point
        return [list(c) if point[1][1] else c[0] for c in point]

    def shares(self, secret: int) -> list[int]:
        v = [secret, *(self.draw() for _ in self.matrix.rows[0][1:])]
        return [sum(a * b for a, b in zip(row, v, strict=True)) for row in self.matrix.rows]

    def opened(self, of_row: Callable[[int], Any], sign: int = 1, use: int | None = None) -> Point:
        """The weighted sum over the rows that open the policy, or those of them with this use."""
        rows = (i for i in self.weights if use in (None, self.rows[i][1]))
        return self.curve.combine((sign * self.weights[i], self.read(of_row(i))) for i in rows)

    @classmethod
    def check(cls, lines: Iterator[Fields]) -> None:
        model = cls(next(lines))
        curve = model.curve
        expect(model.authority_is_right(), "the master key is wrong")
        own, mask = model.encrypt()
        expect(curve.pair(*model.pairs(model.keys, own)) == mask != ONE, "the secret key is wrong")
        key = model.keygen()
        for trial in lines:
            masked = curve.product(curve.read_gt(trial["m"]), curve.pair(*model.pairs(key, trial)))
            expect(masked == curve.read_gt(trial["C"]), "a ciphertext is wrong")
