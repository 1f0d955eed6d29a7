"""The CP-ABE of Bethencourt, Sahai and Waters, which the GPU CP-ABE paper builds on."""

from abebench.schemes.base import Compared
from abebench.schemes.pairing import bsw_model
from abebench.schemes.pairing.family import cpabe_scheme, cpabe_traits

_TRAITS = cpabe_traits(
    "BSW",
    purpose="Attributes that are not known at setup, and encrypting files with the cpabe commands.",
    attributes="any strings",
    notion="adaptive CPA, but only in the generic group and random oracle models",
    level="nominally, on BLS12-381",
)

SCHEME = cpabe_scheme(
    "bsw",
    "the ciphertext-policy ABE of Bethencourt, Sahai and Waters",
    bsw_model.check,
    Compared(("abe",), 20, "BSW", traits=_TRAITS),
)
