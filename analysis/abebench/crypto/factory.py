"""From a scheme's name and parameters to the object that runs it."""

import json
import warnings
from typing import Any, Literal, overload

from abebench.crypto import _native
from abebench.crypto.authorities import (
    CiphertextPolicy,
    Circuit,
    Conjunctive,
    IdentityBased,
    KeyPolicy,
)
from abebench.crypto.base import Scheme
from abebench.crypto.choosing import choose
from abebench.crypto.key_pairs import Proxy, ProxyBySecret, Signatures
from abebench.schemes import SCHEMES
from abebench.util.errors import InputError, unknown

_FORMS: dict[str, type[Scheme[Any]]] = {
    "ciphertext-policy": CiphertextPolicy,
    "key-policy": KeyPolicy,
    "identity": IdentityBased,
    "conjunction": Conjunctive,
    "circuit": Circuit,
    "proxy": Proxy,
    "proxy by secret": ProxyBySecret,
    "signature": Signatures,
}
Value = int | float | str


# These only tell editors the class of a name. A scheme that they lack works all the same.
@overload
def scheme(
    name: Literal["waters", "bsw", "fame", "fabeo", "rw13"], /, **params: Value
) -> CiphertextPolicy: ...
@overload
def scheme(name: Literal["fame-kp", "fabeo-kp"], /, **params: Value) -> KeyPolicy: ...
@overload
def scheme(name: Literal["ibe"], /, **params: Value) -> IdentityBased: ...
@overload
def scheme(name: Literal["lattice-cpabe"], /, **params: Value) -> Conjunctive: ...
@overload
def scheme(name: Literal["kpabe"], /, **params: Value) -> Circuit: ...
@overload
def scheme(name: Literal["bv-pre"], /, **params: Value) -> ProxyBySecret: ...
@overload
def scheme(name: Literal["ntru-pre"], /, **params: Value) -> Proxy: ...
@overload
def scheme(name: Literal["gpv"], /, **params: Value) -> Signatures: ...
@overload
def scheme(name: str, /, *, as_published: bool = False, **params: Value) -> Any: ...
def scheme(name: str, /, *, as_published: Any = False, **params: Value) -> Any:
    """Opens a scheme under its strongest notion, at 128 bits where `params` leave the choice.

    The parameters are those of `abebench measure`. With `as_published`, it is the paper's scheme
    as that command runs it. Raises ValueError for bad parameters, and warns of weak ones.
    """
    usable = _native.scheme_names()
    if name in SCHEMES.keys() - usable:
        raise ValueError(f"{name} is only a benchmark; choose from {', '.join(usable)}")
    if name not in usable:
        raise ValueError(unknown("scheme", name, usable))
    if "impl" in params:
        raise ValueError("impl= is only for measuring; Python always calls abebench's own code")
    if not isinstance(as_published, bool):
        raise TypeError(f"as_published is True or False, not {as_published!r}")
    given = {key: str(value) for key, value in params.items()}
    try:
        choice = choose(name, given, as_published)
    except InputError as error:
        raise ValueError(str(error)) from None
    for warning in choice.warnings:
        warnings.warn(warning, stacklevel=2)
    form = _native.open_scheme(json.dumps(choice.point.job("measure", 0))).form
    return _FORMS[form](given, as_published, choice)
