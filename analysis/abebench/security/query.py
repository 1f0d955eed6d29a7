"""`abebench security`: from a user's description of an instance to its estimate."""

import math
from collections.abc import Mapping
from typing import Any

from abebench.security.estimator import (
    COST_MODELS,
    MIN_BETA,
    SECRETS,
    Attack,
    Lwe,
    is_overstretched,
    sis,
)
from abebench.util.errors import InputError
from abebench.util.notation import parse_integer, to_json_integer
from abebench.util.parsers import Parser, choice, integer, parse_values, real

MAX_MODULUS_BITS = 2000


def _modulus(text: str) -> int:
    q = parse_integer(text, bits=2 * MAX_MODULUS_BITS)
    if not 2 <= q <= 2**MAX_MODULUS_BITS:
        raise InputError(f"{text[:40]} is outside the limits, 2 to 2^{MAX_MODULUS_BITS}")
    return q


_PARAMETERS: dict[str, Parser] = {
    "n": integer(16, 2**20),
    "q": _modulus,
    "k": integer(2, MAX_MODULUS_BITS + 1),
    "sigma": real(0.1, 1e300),
    "secret": choice(*SECRETS),
    "m": integer(1, 2**40),
    "bound": real(1, 1e300),
}


def _figures(attack: Attack | None) -> dict[str, Any]:
    if attack is None:
        return {"beta": None}
    bits = {model: round(attack.bits(model), 1) for model in COST_MODELS}
    return {"beta": attack.beta, "dimension": attack.dimension, "bits": bits}


def estimate(given: Mapping[str, str]) -> dict[str, Any]:
    """Estimates each attack, with the first also at the top level. Raises InputError."""
    values = parse_values(_PARAMETERS, given)
    if "n" not in values or ("q" in values) == ("k" in values):
        raise InputError("give n=, and one of q= and k=")
    if ("sigma" in values) == ("bound" in values) or {"bound", "secret"} <= values.keys():
        raise InputError("give sigma= and perhaps secret= for LWE, or else bound= for SIS")
    n, q, m = values["n"], values.get("q") or 2 ** (values["k"] - 1), values.get("m", math.inf)

    notes = []
    if "bound" in values:
        if m <= n:
            raise InputError("m must be above n")
        attacks = {"sis": sis(n, q, values["bound"], m)}
        if values["bound"] >= q:
            notes.append("the bound is not below q, so q times a unit vector is a solution")
        elif 2 * values["bound"] > q:
            notes.append("the bound is above q/2, where attacks on small moduli are cheaper")
    else:
        lwe = Lwe(n, q, values["sigma"], values.setdefault("secret", "gaussian"), m)
        attacks = {"primal": lwe.primal(), "dual": lwe.dual()}
        if lwe.secret == "ternary" and is_overstretched(n, q):
            notes.append("as NTRU this would be overstretched, and much weaker")
    if not all(attacks.values()):
        notes.append(
            "where there is no beta, the model does not apply and cannot tell: "
            "that is no evidence of security"
        )
    for attack in filter(None, attacks.values()):
        if attack.bits("bkz") == attack.entropy:
            notes.append(
                f"guessing takes about 2^{attack.entropy:.0f} trials, which caps the bits; "
                "hybrid attacks may be cheaper still"
            )
            break
    if any(attack and attack.beta == MIN_BETA for attack in attacks.values()):
        notes.append(f"{MIN_BETA} is the least block size that is tried; a smaller one may do")
    found = {name: _figures(attack) for name, attack in attacks.items()}
    first = next(iter(found.values()))
    return {**values, "q": to_json_integer(q), **first, "attacks": found, "notes": notes}
