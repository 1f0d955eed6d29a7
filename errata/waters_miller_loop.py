"""Each of five misprints in the NEON paper's Miller loop is enough to break bilinearity."""

from dataclasses import dataclass
from typing import Any

from evidence import confirm, vectors

from abebench.schemes.pairing.models.curves import CURVES, ONE, Fp12

BN = CURVES["bn254"]
MISPRINTS = ("tangent's w", "tangent's w^3", "sum's X", "negative loop", "last line")


@dataclass(frozen=True)
class F2:
    """An element of Fp2, with operators."""

    value: Any

    def __add__(self, other: "F2") -> "F2":
        return self - -1 * other

    def __sub__(self, other: "F2") -> "F2":
        return F2(BN.minus(self.value, other.value))

    def __mul__(self, other: "F2 | int") -> "F2":
        return F2(BN.times(self.value, (other, 0) if isinstance(other, int) else other.value))

    __rmul__ = __mul__


State = tuple[Fp12, F2, F2, F2]  # The product so far, and the running point.


def pairing(P: Any, Q: Any, misprint: str | None) -> Fp12:
    """In the paper's projective coordinates, with one of its misprints left in."""
    (x, y), b, half = map(F2, P), F2((1, -1)), pow(2, -1, BN.p)

    def line(f: Fp12, *terms: F2) -> Fp12:
        return BN.product(f, BN.in_w(zip((0, 1, 3), (t.value for t in terms), strict=True)))

    def double(f: Fp12, X: F2, Y: F2, Z: F2) -> State:
        B, E = Y * Y, 3 * b * Z * Z
        middle = 3 * X * x if misprint == "tangent's w" else 3 * X * X * x
        f = line(f, -2 * Y * Z * y, middle, E - (X * X if misprint == "tangent's w^3" else B))
        G = (B + 3 * E) * half
        return f, X * Y * half * (B - 3 * E), G * G - 3 * E * E, 2 * B * Y * Z

    def add(f: Fp12, X: F2, Y: F2, Z: F2, other: Any) -> State:
        X2, Y2 = map(F2, other)
        theta, lam = Y - Y2 * Z, X - X2 * Z
        square, cube, F = lam * lam, lam * lam * lam, Z * theta * theta
        f = line(f, lam * y, -1 * theta * x, theta * X2 - lam * Y2)
        X3 = lam * ((square if misprint == "sum's X" else cube) + F - 2 * X * square)
        return f, X3, theta * (3 * X * square - cube - F) - Y * cube, Z * cube

    f, X, Y, Z = ONE, F2(Q[0]), F2(Q[1]), F2((1, 0))
    for bit in f"{-(6 * BN.z + 2):b}"[1:]:
        f, X, Y, Z = double(BN.product(f, f), X, Y, Z)
        if bit == "1":
            f, X, Y, Z = add(f, X, Y, Z, Q)
    if misprint != "negative loop":
        f, Y = [(-1) ** k * c % BN.p for k, c in enumerate(f)], -1 * Y
    state = add(f, X, Y, Z, BN.multiply(BN.p, Q))
    f, *_ = add(*state, BN.multiply(BN.p**2 * (1 if misprint == "last line" else -1), Q))
    return BN.power(f, (BN.p**12 - 1) // BN.r)


keys = vectors("pairing")[0]
P, Q = BN.read_point(keys["G1"]), BN.read_point(keys["G2"])
for misprint in (None, *MISPRINTS):
    left, right = pairing(BN.add(P, P), Q, misprint), pairing(P, BN.add(Q, Q), misprint)
    if misprint:
        confirm(f"With the misprint in the {misprint}, they differ.", ONE != left != right)
    else:
        confirm("Corrected, e(2P, Q) and e(P, 2Q) are equal, and not 1.", ONE != left == right)
