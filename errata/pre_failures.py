"""Whoever sees whether BV's decryption succeeds reads the secret key, a coefficient at a time.

He adds to c0[j] until decryption fails, and searches for that edge by halves. Adding a constant to
c1 moves the edge by that constant times s[j]. The paper claims only IND-CPA, which does not cover
this.
"""

import bisect

from evidence import confirm, vectors

from abebench.schemes.models.ring import Poly, Ring

keys, trial = vectors("bv-pre", n=512)
ring = Ring(512, keys["params"]["q"])
c0, c1 = trial["c"][0]
STEP, COUNT = 256, 32
calls = 0


def decrypts(d0: Poly, d1: Poly) -> bool:
    """The key's owner. This verdict is all that the attacker sees."""
    global calls
    calls += 1
    phase = ring.combine(d0, -1, ring.multiply(keys["s"][0], d1))
    return bool([x % 2 for x in ring.centre(phase)] == trial["m"])


def plus(a: Poly, j: int, amount: int) -> Poly:
    return [*a[:j], (a[j] + amount) % ring.q, *a[j + 1 :]]


def edge(j: int, shift: int) -> int:
    """The least x for which 2 x more in c0[j] fails, with 2 `shift` more in c1."""
    d1 = plus(c1, 0, 2 * shift)
    amounts = range(3 * ring.q // 8)
    return bisect.bisect(amounts, False, key=lambda x: not decrypts(plus(c0, j, 2 * x), d1))


found = [(edge(j, STEP) - edge(j, 0)) // STEP for j in range(COUNT)]
confirm(
    f"{calls} verdicts give {COUNT} coefficients of the secret key.",
    found == ring.centre(keys["s"][0])[:COUNT],
)
