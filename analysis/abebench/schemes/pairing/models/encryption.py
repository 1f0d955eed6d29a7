"""Encryption on pairings. Under notion=cca it makes each of the driver's capsules again."""

import abc
import random
from collections.abc import Iterator
from typing import Any

from abebench.schemes.models.capsule import authority_digest, coins, expect_remade, frame, is_cca
from abebench.schemes.models.oracle import Read
from abebench.schemes.pairing.models.curves import CURVES, Fp12, Point
from abebench.schemes.pairing.models.sharing import Matrix, policy_text

Fields = dict[str, Any]  # A key or a ciphertext, as the vectors have it.


def counted(text: str) -> bytes:
    return len(text.encode()).to_bytes(4, "little") + text.encode()


def _numbers(field: Any) -> Any:
    """Converts a field to numbers, since the vectors write a large integer as text."""
    if isinstance(field, dict):
        return {name: _numbers(value) for name, value in field.items()}
    return [*map(_numbers, field)] if isinstance(field, list) else int(field)


class EncryptionModel(abc.ABC):
    name: str
    masked = "C"  # The field that holds the message times the mask.

    def __init__(self, keys: Fields) -> None:
        self.keys, self.curve = keys, CURVES[keys["params"]["curve"]]
        self.matrix, self.read = Matrix(keys, self.curve.r), self.curve.read_point
        self.p, self.q = self.read(keys["P"]), self.read(keys["Q"])
        self.tag = f"abebench {self.name}"
        if is_cca(keys):
            self.tag += f" cca {keys['params']['curve']}"
        self._dice = random.Random(1)
        self._coins: Read | None = None

    @abc.abstractmethod
    def public_fields(self) -> bytes:
        """Encodes what the public key's frame holds."""

    @abc.abstractmethod
    def encrypt(self) -> tuple[Fields, Fp12]:
        """Encrypts, and returns the mask for a message. It draws in docs/formats.md's order."""

    def draw(self) -> int:
        """Draws a capsule's next scalar, or else a short one, which checks as much for less."""
        if not self._coins:
            return self._dice.getrandbits(32) + 1
        while True:
            scalar = int.from_bytes(self._coins(32), "little") % (1 << self.curve.r.bit_length())
            if 0 < scalar < self.curve.r:
                return scalar

    def stored(self, *terms: tuple[int, Point]) -> list[Any]:
        """Sums these multiples, into the form that the vectors have."""
        point = self.curve.combine(terms)
        assert point
        return [list(c) if point[1][1] else c[0] for c in point]

    def encoded(self, *elements: Any) -> bytes:
        """Encodes points and elements of GT, as the vectors have them."""
        curve = self.curve
        return b"".join(
            curve.encode_point(self.read(x)) if len(x) == 2 else curve.encode_gt(curve.read_gt(x))
            for x in elements
        )

    def shares(self, secret: int) -> list[int]:
        v = [secret, *(self.draw() for _ in self.matrix.rows[0][1:])]
        return [sum(a * b for a, b in zip(row, v, strict=True)) for row in self.matrix.rows]

    def trials(self, lines: Iterator[Fields]) -> Iterator[Fields]:
        """Passes them on. Under notion=cca, each must first follow from its plaintext."""
        if not is_cca(self.keys):
            yield from lines
            return
        params, family = self.keys["params"], self.name.removesuffix("-kp")
        public = frame(f"{family} public key", params["curve"], self.public_fields())
        authority = authority_digest(self.name, self.keys, public)
        texts = [policy_text(params)] if self.name == family else sorted(self.matrix.held)
        label = b"".join(map(counted, texts))
        for trial in lines:
            self._coins = coins(authority, trial, self.encoded(trial["m"]), label)
            fields, mask = self.encrypt()
            self._coins = None
            for name, field in fields.items():
                expect_remade(name, _numbers(trial[name]) == field)
            m, masked = (self.curve.read_gt(trial[name]) for name in ("m", self.masked))
            expect_remade(self.masked, self.curve.product(m, mask) == masked)
            yield trial
