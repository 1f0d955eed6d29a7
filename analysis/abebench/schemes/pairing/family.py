"""What the descriptors of the schemes on pairings share."""

from collections.abc import Callable, Iterator
from typing import Any

from abebench import policy
from abebench.errors import InputError
from abebench.policy.formula import MAX_LEAVES
from abebench.schemes.base import (
    Compared,
    Metric,
    Params,
    Rating,
    Resolved,
    Scheme,
    Security,
    choice,
    integer,
)
from abebench.schemes.bibtex import entry
from abebench.schemes.pairing.curves_model import CURVES
from abebench.schemes.pairing.sharing_model import policy_of
from abebench.schemes.traits import abe_traits

NEON_PAPER = entry(
    "inproceedings",
    "sanchez2013neon",
    title="NEON Implementation of an Attribute-Based Encryption Scheme",
    author=r"Ana Helena S{\'a}nchez and Francisco Rodr{\'i}guez-Henr{\'i}quez",
    booktitle="ACNS",
    year=2013,
)
DEFAULT_CURVE = "bn254"
_DEFAULTS: Params = {"curve": DEFAULT_CURVE, "attributes": 6}
# The first as rated by Barbulescu and Duquesne (2019). The second is nominal.
_CURVE_BITS = {"bn254": 100, "bls12-381": 128}
CURVE_SECURITY = Security(
    lambda params, _: Rating(_CURVE_BITS[params["curve"]]), "curve", list(_CURVE_BITS)
)


def _monotone(text: str) -> str:
    if {"not", "xor"} & set(policy.parse(text).formula.kinds()):
        raise InputError(
            "'not' and 'xor' need the KP-ABE; here a key can only gain by an attribute"
        )
    return text


def _key(text: str) -> str:
    policy.parse_attributes(text)
    return text


def _solve(given: Params) -> Resolved:
    params = _DEFAULTS | given
    parsed = policy_of(params)
    params["attributes"] = count = len(parsed.names)
    if given.get("attributes", count) != count:
        raise InputError(f"the policy names {count} attributes; leave out attributes=", "policy")
    if "key" in given and not parsed.accepts(policy.parse_attributes(given["key"])):
        raise InputError("these attributes do not satisfy the policy", "key")
    return Resolved(params)


def _leaves(params: Params) -> int:
    return list(policy_of(params).formula.kinds()).count("attribute")


def cpabe_traits(name: str, **own: str) -> dict[str, str]:
    policies = "and, or, thresholds and comparisons of numbers; no negation"
    quantum = "broken by Shor's algorithm"
    return abe_traits(name, policy_in="the ciphertext", policies=policies, quantum=quantum, **own)


def cpabe_scheme(
    name: str,
    title: str,
    model: Callable[[Iterator[dict[str, Any]]], None],
    compared: Compared,
    references: tuple[str, ...] = (),
) -> Scheme:
    return Scheme(
        name=name,
        title=title,
        parameters={
            "curve": choice(*CURVES),
            "attributes": integer(1, MAX_LEAVES),
            "policy": _monotone,
            "key": _key,
        },
        operations=("setup", "keygen", "encrypt", "decrypt"),
        solve=_solve,
        model=model,
        coefficients=lambda params: 15_000 * (_leaves(params) + 6),
        memory_bytes=lambda params: 100_000 * _leaves(params),
        objects=("public_key", "master_key", "secret_key", "ciphertext"),
        metrics={
            f"opening.{key}": Metric("", title, from_record=_opening(key), steady=True)
            for key, title in (("rows", "rows used"), ("delta", "Δ"))
        },
        clocked=True,
        defaults=_DEFAULTS,
        security=CURVE_SECURITY,
        compared=(compared,),
        references=references,
        coefficient_s=5e-7,
    )


def _opening(key: str) -> Callable[[dict[str, Any]], float]:
    return lambda record: int(record["opening"][key])
