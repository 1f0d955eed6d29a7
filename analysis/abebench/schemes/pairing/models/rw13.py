"""The scheme of Rouselakis and Waters, from its formulas."""

from collections.abc import Iterator

from abebench.schemes.pairing.models.cross_checking import CrossCheckingModel
from abebench.schemes.pairing.models.curves import Fp12, Point
from abebench.schemes.pairing.models.encryption import Fields
from abebench.schemes.pairing.models.hashing import hash_to_field


class Model(CrossCheckingModel):
    name = "rw13"

    def base(self, name: str) -> Point:
        return self.read(self.keys[name])

    def of_attribute(self, x: str) -> Point:
        (h,) = hash_to_field(self.tag, b"\1" + x.encode(), self.curve.r, 1)
        return self.curve.combine([(h, self.base("U")), (1, self.base("F"))])

    def public_fields(self) -> bytes:
        return self.encoded(*(self.keys[name] for name in "UFVWT"))

    def authority_is_right(self) -> bool:
        return self.curve.pair((self.base("D"), self.q)) == self.curve.read_gt(self.keys["T"])

    def keygen(self) -> Fields:
        r, scalars = self.draw(), {x: self.draw() for x in sorted(self.matrix.held)}
        return {
            "R": self.stored((r, self.q)),
            "K_0": self.stored((1, self.base("D")), (r, self.base("W"))),
            "R_x": {x: self.stored((t, self.q)) for x, t in scalars.items()},
            "K_x": {
                x: self.stored((t, self.of_attribute(x)), (-r, self.base("V")))
                for x, t in scalars.items()
            },
        }

    def encrypt(self) -> tuple[Fields, Fp12]:
        s = self.draw()
        c: Fields = {"E": self.stored((s, self.q)), "E_i": [], "C_i": [], "C_prime_i": []}
        for share, (x, _) in zip(self.shares(s), self.rows, strict=True):
            t = self.draw()
            c["E_i"].append(self.stored((t, self.q)))
            c["C_i"].append(self.stored((share, self.base("W")), (t, self.base("V"))))
            c["C_prime_i"].append(self.stored((-t, self.of_attribute(x))))
        return c, self.curve.power(self.curve.read_gt(self.keys["T"]), s)

    def pairs(self, key: Fields, c: Fields) -> Iterator[tuple[Point, Point]]:
        yield self.read(key["K_0"]), self.read(c["E"])
        yield self.opened(lambda i: c["C_i"][i], -1), self.read(key["R"])
        for i, weight in self.weights.items():
            x = self.rows[i][0]
            for p, q in ((c["C_prime_i"][i], key["R_x"][x]), (key["K_x"][x], c["E_i"][i])):
                yield self.curve.multiply(-weight, self.read(p)), self.read(q)
