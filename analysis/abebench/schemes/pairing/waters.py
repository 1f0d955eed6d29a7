"""Waters' CP-ABE, in the form of Section 6 of the NEON paper."""

from abebench.schemes.base import Compared
from abebench.schemes.pairing import waters_model
from abebench.schemes.pairing.family import cpabe_scheme, cpabe_traits

_TRAITS = cpabe_traits(
    "Waters",
    purpose="The smallest secret keys and the fewest pairings, with the attributes fixed at setup.",
    attributes="fixed at setup",
    notion="selective CPA, from a q-type assumption on pairings",
    level="nominally, on BLS12-381; the paper's BN254 has about 100",
)

SCHEME = cpabe_scheme(
    "waters",
    "Waters' ciphertext-policy ABE",
    waters_model.check,
    Compared(("abe",), 10, "Waters", traits=_TRAITS),
)
