"""Holds the keys of Bethencourt, Sahai and Waters to their equations, and decrypts."""

import random
from collections.abc import Iterator

from abebench.schemes.models.ring import expect
from abebench.schemes.pairing.models.curves import ONE, Fp12
from abebench.schemes.pairing.models.encryption import EncryptionModel, Fields


class _Encryption(EncryptionModel):
    name, masked = "bsw", "C_tilde"

    def public_fields(self) -> bytes:
        return self.encoded(self.keys["h"], self.keys["Y"])

    def encrypt(self) -> tuple[Fields, Fp12]:
        s, curve = self.draw(), self.curve
        leaves = list(zip(self.shares(s), self.matrix.rho, strict=True))
        return {
            "C": self.stored((s, self.read(self.keys["h"]))),
            "C_y": [self.stored((share, self.q)) for share, _ in leaves],
            "C_prime_y": [self.stored((share, curve.hash(self.tag, j))) for share, j in leaves],
        }, curve.power(curve.read_gt(self.keys["Y"]), s)


def check(lines: Iterator[Fields]) -> None:
    """Checks the keys and decrypts, by Section IV-B of the GPU CP-ABE paper."""
    keys = next(lines)
    model = _Encryption(keys)
    curve, point, matrix = model.curve, model.read, model.matrix
    p, q, big_d, alpha_q = (point(keys[name]) for name in ("P", "Q", "D", "alphaQ"))
    beta, y = int(keys["beta"]), curve.read_gt(keys["Y"])
    expect(curve.multiply(beta, p) == point(keys["h"]), "h is wrong")
    expect(y != ONE and curve.pair((p, alpha_q)) == y, "the master key is wrong")
    expect(keys["D_j"].keys() == matrix.held, "the key has other attributes")
    parts = {j: (point(keys["D_j"][j]), point(keys["D_prime_j"][j])) for j in matrix.held}
    hashes = {j: curve.hash(model.tag, j) for j in parts}

    # One random combination stands for every e(D_j, Q) = e(P, rQ) e(H(j), D'_j).
    r_q = curve.combine([(beta, big_d), (-1, alpha_q)])
    weights = {j: random.Random(j).getrandbits(32) for j in parts}
    product = curve.pair(
        (curve.combine((-weight, parts[j][0]) for j, weight in weights.items()), q),
        (curve.multiply(sum(weights.values()), p), r_q),
        *((curve.multiply(weight, hashes[j]), parts[j][1]) for j, weight in weights.items()),
    )
    expect(product == ONE, "a D_j is wrong")

    omega = matrix.solve(parts) or {}
    for trial in model.trials(lines):
        pairs = [(curve.negate(point(trial["C"])), big_d)]
        for leaf, weight in omega.items():
            d, d_prime = parts[matrix.rho[leaf]]
            pairs.append((curve.multiply(weight, d), point(trial["C_y"][leaf])))
            pairs.append((curve.multiply(-weight, point(trial["C_prime_y"][leaf])), d_prime))
        unmask = curve.pair(*pairs)
        decrypted = curve.product(curve.read_gt(trial["C_tilde"]), unmask)
        expect(unmask != ONE and decrypted == curve.read_gt(trial["m"]), "a decryption is wrong")
