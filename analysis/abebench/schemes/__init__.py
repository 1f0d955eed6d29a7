"""The schemes, by name."""

from importlib import import_module

from abebench.schemes.base import Scheme
from abebench.schemes.foreign import foreign_scheme
from abebench.schemes.pairing.own_class import class_scheme, split_name

# The module of each descriptor, which it calls SCHEME.
_DESCRIPTORS = (
    "pre.ntt",
    "pre.bv",
    "pre.ntru",
    "pre.pubsub",
    "trapdoor.gpv",
    "trapdoor.ibe",
    "trapdoor.cpabe",
    "kpabe.descriptor",
    "pairing.primitives",
    "pairing.waters",
    "pairing.bsw",
    "pairing.fame",
    "pairing.fame_kp",
    "pairing.fabeo",
    "pairing.fabeo_kp",
    "pairing.rw13",
    "toolkit.aes",
    "toolkit.files",
)
_FOUND: list[Scheme] = [import_module(f"{__name__}.{module}").SCHEME for module in _DESCRIPTORS]
SCHEMES = {scheme.name: scheme for scheme in _FOUND}


def get_scheme(name: str) -> Scheme:
    """Any other name is a user's class, or else a scheme that only a user's driver knows."""
    return SCHEMES.get(name) or (class_scheme if split_name(name) else foreign_scheme)(name)


def marked(assignment: str) -> str:
    """KEY=VALUE, with a warning if it makes a scheme insecure."""
    insecure = any(assignment in scheme.insecure for scheme in SCHEMES.values())
    return f"{assignment} (insecure)" if insecure else assignment


def spoken(assignment: str) -> str:
    """KEY=VALUE for the reader of a table. It may be empty."""
    found = (s.spoken[assignment] for s in SCHEMES.values() if assignment in s.spoken)
    return next(found, marked(assignment))
