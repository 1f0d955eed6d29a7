"""BV-PRE: Section 5 of the re-encryption paper."""

from abebench.formats.record import Params
from abebench.schemes.base import Compared, Rating
from abebench.schemes.lattice.security import rate_ring, ring_security
from abebench.schemes.pre import flooding
from abebench.schemes.pre.family import pre_scheme
from abebench.schemes.traits import ESTIMATED, NO_QUANTUM_ATTACK, titled_traits

_TRAITS = titled_traits(
    "BV",
    purpose="Any number of hops, at a security level that can be estimated.",
    delegation="the delegatee sends the delegator a secret",
    hops="as many as q allows; 100 are tested",
    notion="CPA, from ring LWE; re-encryption adds no fresh noise",
    quantum=NO_QUANTUM_ATTACK,
    level=ESTIMATED,
)


def _rate(params: Params, secret: str) -> Rating:
    """Rates the ring, unless a flood is too narrow for its notion."""
    if "flood" in params:
        needed = flooding.least_bits(params["n"], int(params["q"]), params["r"], params["sigma"])
        if params["flood"] < needed:
            return Rating(0, "no level is given: the flood does not hide the key", broken=True)
    return rate_ring(params, secret)


SCHEME = pre_scheme(
    "bv-pre",
    "BV proxy re-encryption",
    ntru=False,
    security=ring_security(_rate, safe_notion="hra"),
    compared=Compared(("pre",), 10, "BV", {"security": "128"}, _TRAITS),
)
