"""FABEO's two forms, from their formulas."""

from collections.abc import Iterator
from typing import Any

from abebench.schemes.pairing.models.cross_checking import CrossCheckingModel
from abebench.schemes.pairing.models.curves import Fp12, Point
from abebench.schemes.pairing.models.encryption import Fields


class _Fabeo(CrossCheckingModel):
    def public_fields(self) -> bytes:
        return self.encoded(self.keys["T"])

    def authority_is_right(self) -> bool:
        alpha_p = self.curve.multiply(int(self.keys["alpha"]), self.p)
        return self.curve.pair((alpha_p, self.q)) == self.mask(1)

    def mask(self, s: int) -> Fp12:
        return self.curve.power(self.curve.read_gt(self.keys["T"]), s)

    def for_set(self, t: int) -> Fields:
        return {x: self.stored((t, self.hash(b"\1" + x.encode()))) for x in self.matrix.held}

    def for_policy(self, secret: int, base: Point) -> tuple[list[Any], list[Any]]:
        """Makes a point of G2 for each use, and one of G1 for each row."""
        t = [self.draw() for _ in range(1 + max(use for _, use in self.rows))]
        rows = [
            self.stored((share, base), (t[use], self.hash(b"\1" + x.encode())))
            for share, (x, use) in zip(self.shares(secret), self.rows, strict=True)
        ]
        return [self.stored((each, self.q)) for each in t], rows


class CiphertextPolicy(_Fabeo):
    name = "fabeo"

    def keygen(self) -> Fields:
        r = self.draw()
        first = self.stored((int(self.keys["alpha"]), self.p), (r, self.hash(b"\0")))
        return {"R": self.stored((r, self.q)), "K_0": first, "K_x": self.for_set(r)}

    def encrypt(self) -> tuple[Fields, Fp12]:
        s = self.draw()
        by_use, rows = self.for_policy(s, self.hash(b"\0"))
        return {"E_0": self.stored((s, self.q)), "E_j": by_use, "C_i": rows}, self.mask(s)

    def pairs(self, key: Fields, c: Fields) -> Iterator[tuple[Point, Point]]:
        yield self.read(key["K_0"]), self.read(c["E_0"])
        yield self.opened(lambda i: c["C_i"][i], -1), self.read(key["R"])
        for use, point in enumerate(c["E_j"]):
            yield self.opened(lambda i: key["K_x"][self.rows[i][0]], 1, use), self.read(point)


class KeyPolicy(_Fabeo):
    name = "fabeo-kp"

    def keygen(self) -> Fields:
        by_use, rows = self.for_policy(int(self.keys["alpha"]), self.p)
        return {"R_j": by_use, "K_i": rows}

    def encrypt(self) -> tuple[Fields, Fp12]:
        s = self.draw()
        return {"E": self.stored((s, self.q)), "C_x": self.for_set(s)}, self.mask(s)

    def pairs(self, key: Fields, c: Fields) -> Iterator[tuple[Point, Point]]:
        yield self.opened(lambda i: key["K_i"][i]), self.read(c["E"])
        for use, point in enumerate(key["R_j"]):
            yield self.opened(lambda i: c["C_x"][self.rows[i][0]], -1, use), self.read(point)
