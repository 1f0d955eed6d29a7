"""The noise of Algorithm 4 in the KP-ABE paper gives the message away, without any key.

Each column of an attribute has C - S C_A = (B - S A) s for m signs S, with no noise left. Two
columns eliminate s, which leaves n equations that are linear in the signs and their products.
"""

import itertools
from typing import Any

from evidence import confirm, vectors

from abebench.schemes.models.ring import Poly, Ring

N = 64


def solve(columns: list[Poly], target: Poly, q: int) -> list[int] | None:
    """The x with sum(x[i] columns[i]) = target modulo a prime, or None."""
    rows = [list(row) for row in zip(*columns, target, strict=True)]
    for i in range(len(columns)):
        pivot = next(j for j in range(i, len(rows)) if rows[j][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        inverse = pow(rows[i][i], -1, q)
        rows[i] = [x * inverse % q for x in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [(x - row[i] * y) % q for x, y in zip(row, rows[i], strict=True)]
    solution, rest = rows[: len(columns)], rows[len(columns) :]
    return None if any(row[-1] for row in rest) else [row[-1] for row in solution]


def attack(keys: dict[str, Any], trial: dict[str, Any]) -> list[int] | None:
    """From the public key and a ciphertext alone. None if the equations have no solution."""
    ring = Ring(N, int(keys["params"]["q"]))
    A, C_A, B, C = (
        list(map(ring.read, row))
        for row in (keys["A"], trial["C_A"], keys["B"][1][-2:], trial["C"][1][-2:])
    )  # The gadget is zero in the last two columns.

    def cross(a: Poly, b: Poly, c: Poly, d: Poly) -> Poly:
        return ring.combine(ring.multiply(a, b), -1, ring.multiply(c, d))

    pairs = list(zip(A, C_A, strict=True))
    columns = [cross(c, B[1], a, C[1]) for a, c in pairs]
    columns += [cross(a, C[0], c, B[0]) for a, c in pairs]
    columns += [cross(a, d, b, c) for (a, c), (b, d) in itertools.combinations(pairs, 2)]
    if (found := solve(columns, cross(C[0], B[1], C[1], B[0]), ring.q)) is None:
        return None

    signs = [[sign] + [0] * (N - 1) for sign in found[: len(A)]]
    factor = ring.combine(B[0], -1, ring.dot(signs, A))
    shifts = [ring.multiply([int(i == j) for j in range(N)], factor) for i in range(N)]
    s = solve(shifts, ring.combine(C[0], -1, ring.dot(signs, C_A)), ring.q)
    assert s is not None  # There are as many unknowns as equations.
    phase = ring.combine(ring.read(trial["c1"]), -1, ring.multiply(ring.read(keys["beta"]), s))
    return [int(4 * abs(x) >= ring.q) for x in ring.centre(phase)]


keys, trial = vectors("kpabe", n=N, base=256, noise="paper")
confirm("With the paper's noise, the attack gives the message.", attack(keys, trial) == trial["mu"])
keys, trial = vectors("kpabe", n=N, base=256, noise="independent")
confirm("With independent noise, its equations have no solution.", attack(keys, trial) is None)
