"""NTRU-ABD-PRE: Section 4 of the re-encryption paper."""

from abebench.formats.record import Params
from abebench.schemes.base import Compared, Rating
from abebench.schemes.lattice.security import rate_attacks, ring_attack, ring_security
from abebench.schemes.pre.family import pre_scheme
from abebench.schemes.traits import titled_traits
from abebench.security.estimator import Lwe, is_overstretched


def _rate(params: Params, secret: str) -> Rating:
    """Rates the easier of two attacks: on a ciphertext, and on the public key."""
    n, q = params["n"], int(params["q"])
    on_key = Lwe(n, q, params["sigma_k"], samples=n).primal()
    caveat = "overstretched NTRU: an LWE estimate overstates it" if is_overstretched(n, q) else ""
    return rate_attacks(ring_attack(params, secret), on_key, caveat=caveat)


_TRAITS = titled_traits(
    "NTRU",
    purpose="Reproducing the paper. Its modulus is overstretched at every size that decrypts.",
    delegation="the delegatee's public key is enough",
    hops="two, by the paper's bound",
    notion="CPA, from NTRU and ring LWE",
    quantum="not estimated",
    level="NOT REACHED; it runs at the paper's root Hermite factor of 1.006",
)

SCHEME = pre_scheme(
    "ntru-pre",
    "NTRU-ABD proxy re-encryption",
    ntru=True,
    security=ring_security(_rate),
    compared=Compared(("pre",), 20, "NTRU, not at 128 bits", traits=_TRAITS),
)
