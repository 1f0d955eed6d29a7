"""Today's security of a scheme's parameters, and `security=`, which solves for it."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from abebench.errors import InputError, NoSolutionError
from abebench.schemes.base import Params, Resolved, Scheme
from abebench.schemes.lattice import moduli
from abebench.schemes.trapdoor.solver import Solver
from abebench.security.estimator import Attack, Lwe, is_overstretched, ring_lwe, sis

MODEL = "bkz"
# The first as rated by Barbulescu and Duquesne (2019). The second is nominal.
_CURVE_BITS = {"bn254": 100, "bls12-381": 128}
_LWE_SCHEMES = ("bv-pre", "ntru-pre", "gpv", "ibe", "lattice-cpabe", "kpabe")
_CURVE_SCHEMES = ("pairing", "waters", "bsw", "cpabe-file")
_BASES = (2, *(4**i for i in range(1, 8)))
RATED = (*_LWE_SCHEMES, *_CURVE_SCHEMES)


@dataclass(frozen=True)
class Rating:
    bits: float
    caveat: str = ""  # Why the true figure may be much lower.


def _bits(attack: Attack | None) -> float:
    return math.inf if attack is None else attack.bits(MODEL) if attack.beta else 0


def rate(scheme: str, params: Params, secret: str = "gaussian") -> Rating:
    """In: one of RATED, with all its parameters."""
    if scheme in _CURVE_SCHEMES:
        return Rating(_CURVE_BITS[params["curve"]])
    n, q = params["n"], int(params["q"])
    bits = _bits(ring_lwe(n, q, params["sigma"], secret))
    if params.get("noise") == "paper":
        return Rating(bits, "Algorithm 4's noise leaks the message, whatever the ring's security")
    if scheme == "ntru-pre":
        bits = min(bits, _bits(Lwe(n, q, params["sigma_k"], samples=n).primal()))
        return Rating(
            bits, "overstretched NTRU: an LWE estimate overstates it" * is_overstretched(n, q)
        )
    if scheme == "gpv":
        setting = Solver.of(scheme, params).setting
        bound = setting.norm_bound()
        caveat = "the norm bound is above q/2, where the SIS estimate does not hold" * (
            2 * bound > q
        )
        return Rating(min(bits, _bits(sis(n, q, bound, n * setting.m))), caveat)
    return Rating(bits)


def _variations(
    scheme: Scheme, given: Params, solve: Callable[[Params], Resolved]
) -> Iterator[Params]:
    """A wider base shortens a row, and a wider q makes a forgery harder."""
    free = "base" in scheme.parameters and given.get("base", "auto") == "auto"
    free &= given.get("solver", "default") == "default"
    for each in [given | {"base": base} for base in _BASES] if free else [given]:
        if scheme.name == "gpv" and not moduli.given_bits(given):
            least = solve(each).params["k"]
            yield from (each | {"k": k} for k in range(least, least + 12))
        else:
            yield each


def _cost(scheme: Scheme, params: Params) -> tuple[float, int]:
    """The time, where the scheme can estimate it, and otherwise the bytes that it works on."""
    width = moduli.coefficient_bytes(params) if "k" in params else 0
    return scheme.seconds(params), scheme.coefficients(params) * width


def solve_for_level(
    scheme: Scheme, solve: Callable[[Params], Resolved], given: Params, level: int
) -> Resolved:
    """The cheapest that has no warning, and so decrypts. Raises NoSolutionError."""
    key, choices = (
        ("curve", list(_CURVE_BITS)) if scheme.name in _CURVE_SCHEMES else ("n", moduli.DEGREES[4:])
    )
    solve(given)  # An error in what is given is no lack of security.
    found: list[Resolved] = []
    for choice in [given[key]] if key in given else choices:
        # A larger ring can only be cheaper through a wider base, and then only the next one.
        last = bool(found)
        with contextlib.suppress(InputError):
            for candidate in _variations(scheme, given | {key: choice}, solve):
                resolved = solve(candidate)
                rating = rate(scheme.name, resolved.params)
                if rating.bits >= level and not rating.caveat and not resolved.warnings:
                    found.append(resolved)
        if last:
            break
    if not found:
        raise NoSolutionError(
            f"no parameters with the given ones reach {level} bits of security and work", "security"
        )
    return min(found, key=lambda resolved: _cost(scheme, resolved.params))
