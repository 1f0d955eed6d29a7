"""Holds Waters' keys to their equations and the matrix to the policy, and decrypts."""

import random
from collections.abc import Iterator

from abebench.schemes.models.ring import expect
from abebench.schemes.pairing.models.curves import ONE, Fp12
from abebench.schemes.pairing.models.encryption import EncryptionModel, Fields, counted


class _Encryption(EncryptionModel):
    name = "waters"

    def public_fields(self) -> bytes:
        hashes = [counted(x) + self.encoded(h) for x, h in sorted(self.keys["H"].items())]
        first = self.encoded(self.keys["aP"], self.keys["Y"])
        return first + len(hashes).to_bytes(4, "little") + b"".join(hashes)

    def encrypt(self) -> tuple[Fields, Fp12]:
        s, a_p = self.draw(), self.read(self.keys["aP"])
        c: Fields = {"C_prime": self.stored((s, self.q)), "C_i": [], "D_i": []}
        for share, x in zip(self.shares(s), self.matrix.rho, strict=True):
            r = self.draw()
            c["C_i"].append(self.stored((share, a_p), (-r, self.read(self.keys["H"][x]))))
            c["D_i"].append(self.stored((r, self.q)))
        return c, self.curve.power(self.curve.read_gt(self.keys["Y"]), s)


def check(lines: Iterator[Fields]) -> None:
    """Checks the keys of Section 6 of the NEON paper, and decrypts by its Eq. 3."""
    keys = next(lines)
    model = _Encryption(keys)
    curve, point, matrix = model.curve, model.read, model.matrix
    q, big_k, big_l = (point(keys[name]) for name in "QKL")
    y = curve.read_gt(keys["Y"])
    hashes, parts = ({x: point(p) for x, p in keys[name].items()} for name in ("H", "K_x"))
    expect(all(h == curve.hash(model.tag, x) for x, h in hashes.items()), "an H is wrong")
    expect(y != ONE and curve.pair((point(keys["MSK"]), q)) == y, "the master key is wrong")
    expect(curve.pair((big_k, q), (curve.negate(point(keys["aP"])), big_l)) == y, "K is wrong")
    expect(parts.keys() == matrix.held, "the key has other attributes")
    # One random combination stands for every K_x = t H_x.
    weights = {x: random.Random(x).getrandbits(32) for x in parts}
    left = curve.combine((weight, parts[x]) for x, weight in weights.items())
    right = curve.combine((-weight, hashes[x]) for x, weight in weights.items())
    expect(curve.pair((left, q), (right, big_l)) == ONE, "a K_x is wrong")

    omega = matrix.solve(parts) or {}
    scaled = {i: curve.multiply(weight, parts[matrix.rho[i]]) for i, weight in omega.items()}
    for trial in model.trials(lines):
        unmask = curve.pair(
            (curve.combine((weight, point(trial["C_i"][i])) for i, weight in omega.items()), big_l),
            (curve.negate(big_k), point(trial["C_prime"])),
            *((p, point(trial["D_i"][i])) for i, p in scaled.items()),
        )
        decrypted = curve.product(curve.read_gt(trial["C"]), unmask)
        expect(unmask != ONE and decrypted == curve.read_gt(trial["m"]), "a decryption is wrong")
