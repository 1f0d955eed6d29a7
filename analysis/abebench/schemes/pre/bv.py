"""BV-PRE: Section 5 of the re-encryption paper."""

from abebench.schemes.base import Compared
from abebench.schemes.lattice.security import ring_security
from abebench.schemes.pre.family import pre_scheme
from abebench.schemes.traits import ESTIMATED, NO_QUANTUM_ATTACK, pre_traits

_TRAITS = pre_traits(
    "BV",
    purpose="Any number of hops, at a security level that can be estimated.",
    delegation="the delegatee sends the delegator a secret",
    hops="as many as q allows; 100 are tested",
    notion="CPA, from ring LWE; re-encryption adds no fresh noise",
    quantum=NO_QUANTUM_ATTACK,
    level=ESTIMATED,
)

SCHEME = pre_scheme(
    "bv-pre",
    "BV proxy re-encryption",
    ntru=False,
    security=ring_security(safe_notion="hra"),
    compared=Compared(("pre",), 10, "BV", {"security": "128"}, _TRAITS),
)
