"""FABEO, with the policy in the key."""

from abebench.schemes.base import Compared
from abebench.schemes.pairing.fabeo import SOURCE, TRAITS
from abebench.schemes.pairing.family import cpabe_scheme, cpabe_traits
from abebench.schemes.pairing.models.fabeo import KeyPolicy

_TRAITS = cpabe_traits(
    "FABEO KP",
    purpose="As FABEO, where the authority sets the policies.",
    policy_in="the key",
    **TRAITS,
)

SCHEME = cpabe_scheme(
    "fabeo-kp",
    "FABEO, the key-policy ABE of Riepel and Wee",
    KeyPolicy.check,
    Compared(("abe",), 25, "FABEO KP", traits=_TRAITS),
    references=(SOURCE,),
    python_class="fabeo.FabeoKp",
)
