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
from abebench.crypto.items import Stored
from abebench.crypto.key_pairs import Proxy, ProxyBySecret, Signatures
from abebench.errors import InputError, unknown
from abebench.schemes import SCHEMES
from abebench.workflow.points import make_point

_FORMS: dict[str, type[Stored[Any]]] = {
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
def scheme(name: str, /, **params: Value) -> Any: ...
def scheme(name: str, /, **params: Value) -> Any:
    """Takes the parameters of `abebench measure`, and solves for those that are left out.

    Raises ValueError for bad parameters, and warns of insecure ones.
    """
    usable = _native.scheme_names()
    if name in SCHEMES.keys() - usable:
        raise ValueError(f"{name} is only a benchmark; choose from {', '.join(usable)}")
    if name not in usable:
        raise ValueError(unknown("scheme", name, usable))
    if "impl" in params:
        raise ValueError("impl= is only for measuring; Python always calls abebench's own code")
    try:
        point = make_point({key: str(value) for key, value in params.items()} | {"scheme": name})
    except InputError as error:
        raise ValueError(str(error)) from None
    for warning in point.warnings:
        warnings.warn(warning, stacklevel=2)
    job = json.dumps(point.job("measure", 0))
    native = _native.open_scheme(job)
    return _FORMS[native.form](name, point.params, job, native)
