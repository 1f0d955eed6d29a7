"""FAME, with the policy in the key."""

from abebench.schemes.base import Compared
from abebench.schemes.pairing.fame import SOURCE, TRAITS, with_uses
from abebench.schemes.pairing.family import cpabe_scheme, cpabe_traits
from abebench.schemes.pairing.models.fame import KeyPolicy

_TRAITS = cpabe_traits(
    "FAME KP",
    purpose="As FAME, where the authority sets the policies.",
    policy_in="the key",
    **TRAITS,
)

_ONE_USE = cpabe_scheme(
    "fame-kp",
    "FAME, the key-policy ABE of Agrawal and Chase",
    KeyPolicy.check,
    Compared(("abe",), 23, "FAME KP", traits=_TRAITS),
    references=(SOURCE,),
    python_class="fame.FameKp",
)
SCHEME = with_uses(_ONE_USE)
