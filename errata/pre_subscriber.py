"""A delegatee who sees one ciphertext beside its re-encryption learns the delegator's key.

Re-encryption adds sum(d[i] (theta[i] - 2^(r i) s)) to c0, where d are the digits of c1. He made
theta himself, so what is left is -s c1. The paper claims only IND-CPA, which does not cover this.
"""

from typing import Any

from evidence import confirm, vectors
from flint import nmod_poly

from abebench.schemes.models.ring import Ring

N = 512


def finds_the_key(keys: dict[str, Any], trial: dict[str, Any]) -> bool:
    q, r = int(keys["params"]["q"]), keys["params"]["r"]
    ring = Ring(N, q)
    s = ring.read(keys["s"][0])
    # The vectors leave out what Preprocess gave him, so it is put together again here.
    theta = [ring.combine(ring.read(g), 1 << r * i, s) for i, g in enumerate(keys["gamma"][0])]

    (c0, c1), (moved, _) = ([ring.read(part) for part in c] for c in trial["c"])
    rest = ring.combine(ring.combine(c0, -1, moved), 1, ring.dot(ring.digits(c1, r), theta))
    prime = int(keys["params"].get("primes", str(q)).split("*")[0])  # One is enough, as s is small.
    modulus = nmod_poly([1] + [0] * (N - 1) + [1], prime)
    _, inverse, _ = nmod_poly(c1, prime).xgcd(modulus)
    return bool(nmod_poly(rest, prime) * inverse % modulus == nmod_poly(s, prime))


published, flooded = vectors("bv-pre", n=N, k=30), vectors("bv-pre", n=N, notion="hra")
confirm("As published, one re-encryption gives the delegator's key.", finds_the_key(*published))
confirm("With notion=hra, the same equation does not.", not finds_the_key(*flooded))
