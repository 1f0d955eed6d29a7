"""The bare number-theoretic transform."""

from abebench.formats.record import Params
from abebench.schemes.base import Figures, Needs, Resolved, Scheme, Wording
from abebench.schemes.lattice.moduli import (
    RING_PARAMETERS,
    UNNAMED,
    given_primes,
    next_bits,
    ring_params,
)
from abebench.schemes.pre.models.ntt import check

_DEFAULTS: Params = {"n": 1024, "k": 30}  # Or the next k that has a modulus.


def _solve(given: Params) -> Resolved:
    n = (_DEFAULTS | given)["n"]
    k = next_bits(n, _DEFAULTS["k"], given.get("modulus", "prime"))
    primes = given_primes(given, n) or given_primes(given | {"k": k}, n)
    assert primes is not None
    return Resolved(ring_params(n, primes))


SCHEME = Scheme(
    name="ntt",
    title="negacyclic number-theoretic transform",
    parameters=RING_PARAMETERS,
    operations=("forward", "inverse"),
    solve=_solve,
    model=check,
    defaults=_DEFAULTS,
    needs=Needs(coefficients=lambda params: 3 * params["n"]),
    figures=Figures(extra_operations=("multiply",)),
    wording=Wording(unnamed=UNNAMED),
)
