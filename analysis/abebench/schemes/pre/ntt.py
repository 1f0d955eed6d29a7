"""The bare number-theoretic transform."""

from abebench.schemes.base import Params, Resolved, Scheme
from abebench.schemes.lattice.moduli import RING_PARAMETERS, given_primes, next_bits, ring_params
from abebench.schemes.pre import ntt_model as model


def _solve(given: Params) -> Resolved:
    n = given.get("n", 1024)
    k = next_bits(n, 30, given.get("modulus", "prime"))
    primes = given_primes(given, n) or given_primes(given | {"k": k}, n)
    assert primes is not None
    return Resolved(ring_params(n, primes))


NTT = Scheme(
    name="ntt",
    title="negacyclic number-theoretic transform",
    parameters=RING_PARAMETERS,
    operations=("forward", "inverse"),
    extra_operations=("multiply",),
    solve=_solve,
    model=model.check,
    coefficients=lambda params: 3 * params["n"],
    peers=("tfhe-ntt",),
)
