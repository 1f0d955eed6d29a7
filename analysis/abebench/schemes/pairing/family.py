"""The pairing library's primitives, and the CP-ABE schemes on it."""

from collections.abc import Callable, Iterator
from typing import Any

from abebench import policy
from abebench.errors import InputError
from abebench.policy.formula import MAX_LEAVES
from abebench.schemes.base import CrossCheck, Metric, Params, Resolved, Scheme, choice, integer
from abebench.schemes.pairing import bsw_model as bsw
from abebench.schemes.pairing import primitives_model as pairing
from abebench.schemes.pairing import waters_model as waters
from abebench.schemes.pairing.curves_model import CURVES
from abebench.schemes.pairing.sharing_model import policy_of

_MULTIPLES = ("g1_mul", "g2_mul", "gt_exp")
_FIELD = ("fp2_add", "fp2_mul", "fp2_sqr", "fp2_inv")

PAIRING = Scheme(
    name="pairing",
    title="optimal ate pairing, and its groups",
    parameters={"curve": choice(*CURVES)},
    operations=("pairing", "miller_loop", "final_exp", *_MULTIPLES),
    extra_operations=(
        *(f"{op}_{method}" for op in _MULTIPLES for method in ("short", "comb")),
        *("pairing_fixed", "pairing_product8", "hash_to_g1", *_FIELD),
    ),
    solve=lambda given: Resolved({"curve": given.get("curve", "bn254")}),
    model=pairing.check,
    coefficients=lambda _: 100_000,
    memory_bytes=lambda _: 0,
    objects=("g1", "g2", "gt"),
    counted=(
        *("mul", "sqr", "mul_e", "sqr_e", "red", "xi", "add", "inv", "fp_mul"),
        *("base_mul", "base_red", "base_add", "base_inv"),
    ),
    counted_operations=(
        *(*_FIELD, "fp4_sqr", "fp6_add", "fp6_mul", "fp6_sqr", "fp6_inv"),
        *("fp12_mul", "fp12_sqr", "fp12_inv", "cyclotomic_sqr", "cyclotomic_inv"),
        *("sparse_mul", "doubling", "addition", "frobenius", "power_z", "miller_loop"),
        *("final_exp", "pairing", "extra_pairing", "extra_fixed_pairing"),
    ),
    clocked=True,
    peers=("mcl", "relic"),
    cross_checks={"mcl": CrossCheck(given=("P", "Q"), compared=("e",))},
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
    params = {"curve": "bn254", "attributes": 6} | given
    parsed = policy_of(params)
    params["attributes"] = count = len(parsed.names)
    if given.get("attributes", count) != count:
        raise InputError(f"the policy names {count} attributes; leave out attributes=", "policy")
    if "key" in given and not parsed.accepts(policy.parse_attributes(given["key"])):
        raise InputError("these attributes do not satisfy the policy", "key")
    return Resolved(params)


def _leaves(params: Params) -> int:
    return list(policy_of(params).formula.kinds()).count("attribute")


def _cpabe(
    name: str, title: str, model: Callable[[Iterator[dict[str, Any]]], None], *peers: str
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
            f"opening.{key}": Metric("", title, from_record=_opening(key))
            for key, title in (("rows", "rows used"), ("delta", "Δ"))
        },
        clocked=True,
        peers=peers,
    )


def _opening(key: str) -> Callable[[dict[str, Any]], float]:
    return lambda record: int(record["opening"][key])


WATERS = _cpabe("waters", "Waters' ciphertext-policy ABE", waters.check, "relic")
BSW = _cpabe("bsw", "the ciphertext-policy ABE of Bethencourt, Sahai and Waters", bsw.check)
