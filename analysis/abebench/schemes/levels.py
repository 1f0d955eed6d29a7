"""Today's security of a scheme's parameters, and `security=`, which solves for it."""

import contextlib
from collections.abc import Callable

from abebench.formats.record import Params
from abebench.schemes import SCHEMES, get_scheme
from abebench.schemes.base import Rating, Resolved, Scheme
from abebench.schemes.lattice import moduli
from abebench.util.errors import InputError, NoSolutionError

RATED = tuple(name for name, scheme in SCHEMES.items() if scheme.security)  # Of our own.


def rate(scheme: str, params: Params, secret: str = "gaussian") -> Rating:
    """Rates all the parameters of a scheme that has a rating."""
    security = get_scheme(scheme).security
    assert security
    return security.rate(params, secret)


def _cost(scheme: Scheme, params: Params) -> tuple[float, int]:
    """Estimates the time where the scheme can, and otherwise the bytes that it works on."""
    width = moduli.coefficient_bytes(params) if "k" in params else 0
    return scheme.needs.seconds(params), scheme.needs.coefficients(params) * width


def solve_for_level(
    scheme: Scheme, solve: Callable[[Params], Resolved], given: Params, level: int
) -> Resolved:
    """Finds the cheapest parameters at that level with no warning. Raises NoSolutionError."""
    assert scheme.security
    key, choices = scheme.security.key, scheme.security.choices
    solve(given)  # An error in what is given is no lack of security.
    found: list[Resolved] = []
    for choice in [given[key]] if key in given else choices:
        # A larger ring can only be cheaper through a wider base, and then only the next one.
        last = bool(found)
        with contextlib.suppress(InputError):
            for candidate in scheme.security.variations(given | {key: choice}, solve):
                if (resolved := solve(candidate)).warnings or not resolved.works:
                    continue
                rating = scheme.security.rate(resolved.params | resolved.runs_with, resolved.secret)
                if rating.bits >= level and not rating.caveat:
                    found.append(resolved)
        if last:
            break
    if not found:
        raise NoSolutionError(
            f"no parameters with the given ones reach {level} bits of security and work", "security"
        )
    return min(found, key=lambda resolved: _cost(scheme, resolved.params))
