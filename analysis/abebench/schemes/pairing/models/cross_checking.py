"""A model that runs a whole scheme itself, under the driver's authority.

The driver's key must open the model's ciphertext, and the model's key must open the driver's. So
the two agree on every hash, which a round trip of the driver alone would not show.
"""

import abc
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from abebench.schemes.models.ring import expect
from abebench.schemes.pairing.models.curves import ONE, Point
from abebench.schemes.pairing.models.encryption import EncryptionModel, Fields
from abebench.schemes.pairing.models.hashing import hash_to_curve


class CrossCheckingModel(EncryptionModel):
    def __init__(self, keys: Fields) -> None:
        super().__init__(keys)
        rho = self.matrix.rho
        # Each row's attribute, and how many earlier rows have it.
        self.rows = [(name, rho[:i].count(name)) for i, name in enumerate(rho)]
        self.weights = self.matrix.solve(self.matrix.held) or {}
        self._hashes: dict[bytes, Point] = {}

    @abc.abstractmethod
    def authority_is_right(self) -> bool: ...

    @abc.abstractmethod
    def keygen(self) -> Fields: ...

    @abc.abstractmethod
    def pairs(self, key: Fields, c: Fields) -> Iterable[tuple[Point, Point]]:
        """Yields the pairs whose pairings multiply to the mask."""

    def hash(self, message: bytes) -> Point:
        if message not in self._hashes:
            self._hashes[message] = hash_to_curve(self.curve, self.tag, message)
        return self._hashes[message]

    def opened(self, of_row: Callable[[int], Any], sign: int = 1, use: int | None = None) -> Point:
        """Sums, with their weights, the rows that open the policy, or those with this use."""
        rows = (i for i in self.weights if use in (None, self.rows[i][1]))
        return self.curve.combine((sign * self.weights[i], self.read(of_row(i))) for i in rows)

    @classmethod
    def check(cls, lines: Iterator[Fields]) -> None:
        model = cls(next(lines))
        curve = model.curve
        expect(model.authority_is_right(), "the master key is wrong")
        ciphertext, mask = model.encrypt()
        expect(
            curve.pair(*model.pairs(model.keys, ciphertext)) == mask != ONE,
            "the secret key is wrong",
        )
        key = model.keygen()
        for trial in model.trials(lines):
            masked = curve.product(curve.read_gt(trial["m"]), curve.pair(*model.pairs(key, trial)))
            expect(masked == curve.read_gt(trial["C"]), "a ciphertext is wrong")
